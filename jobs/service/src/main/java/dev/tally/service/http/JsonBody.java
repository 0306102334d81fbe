package dev.tally.service.http;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.tally.json.InvalidInput;
import dev.tally.json.Json;
import java.io.IOException;

/** Parses a body within limits that bound the time and the memory it can cost. */
final class JsonBody {
  private static final int MAX_DEPTH = 64;
  private static final int MAX_DIGITS = 1_024;
  private static final int MAX_TOKENS = 200_000;

  private static final JsonFactory PARSERS =
      JsonFactory.builder()
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(MAX_DEPTH)
                  .maxNumberLength(MAX_DIGITS)
                  .maxTokenCount(MAX_TOKENS)
                  .build())
          .build();
  private static final ObjectReader TREES =
      Json.MAPPER.reader().without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  private JsonBody() {}

  /**
   * The first element of the array that is the body's first member, or else a missing node. The
   * rest is not read, and may be anything.
   */
  static JsonNode firstElement(byte[] body, String member) {
    try (JsonParser parser = PARSERS.createParser(body)) {
      boolean found =
          parser.nextToken() == JsonToken.START_OBJECT
              && member.equals(parser.nextFieldName())
              && parser.nextToken() == JsonToken.START_ARRAY
              && parser.nextToken() != JsonToken.END_ARRAY;
      return found ? TREES.readTree(parser) : MissingNode.getInstance();
    } catch (IOException | NumberFormatException leftToTheWholeParse) {
      return MissingNode.getInstance();
    }
  }

  static JsonNode parse(byte[] body) {
    try (JsonParser parser = PARSERS.createParser(body)) {
      JsonNode json = TREES.readTree(parser);
      if (json == null) {
        throw new InvalidInput("body", "is empty, and must be JSON");
      }
      if (parser.nextToken() != null) {
        throw new InvalidInput("body", "has more after its JSON value");
      }
      return json;
    } catch (StreamConstraintsException e) {
      throw new Problem(
          Problem.Code.TOO_LARGE, "body: " + e.getOriginalMessage().replaceAll(", from `.*`", ""));
    } catch (JsonProcessingException e) {
      throw new InvalidInput("body", "is not valid JSON" + Json.placeAndFault(e));
    } catch (IOException | NumberFormatException e) {
      throw new InvalidInput("body", "is not UTF-8 JSON, or has a number out of all range");
    }
  }
}
