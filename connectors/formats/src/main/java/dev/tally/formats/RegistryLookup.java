package dev.tally.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.tally.formats.RegistryEndpoint.Answer;
import dev.tally.json.Json;
import dev.tally.record.ConnectJsonSchema;
import dev.tally.record.RecordSchema;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URLEncoder;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** One try at fetching a schema with all that it refers to, by Confluent's API. */
final class RegistryLookup {
  static final int MAX_REFERENCES = 200;

  private static final Set<Integer> NO_SUCH_ID = Set.of(40403);

  /** No such subject, version or schema. */
  private static final Set<Integer> NO_SUCH_VERSION = Set.of(40401, 40402, 40403);

  /**
   * @param lasting false if the registry may yet come to know what it did not
   * @param textBytes the size of the answers, which stands for the memory that the schema takes
   */
  record Outcome(RecordSchema schema, boolean lasting, int textBytes) {}

  /** The registry itself says that it has no such thing. */
  private static final class NotRegistered extends Exception {
    NotRegistered(String what) {
      super(what, null, false, false);
    }
  }

  private final RegistryEndpoint endpoint;
  private final int id;
  private final Set<String> namesSeen = new HashSet<>();

  /** Each comes after those that it refers to. */
  private final Map<String, String> textByName = new LinkedHashMap<>();

  private int textBytes;

  RegistryLookup(RegistryEndpoint endpoint, int id) {
    this.endpoint = endpoint;
    this.id = id;
  }

  Outcome run() throws RegistryTrouble, InterruptedException {
    try {
      RecordSchema schema = compile(fetch("/schemas/ids/" + id, NO_SUCH_ID, "its schema id " + id));
      return new Outcome(schema, true, textBytes);
    } catch (NotRegistered e) {
      String why = "the registry at schemaRegistry.url does not know " + e.getMessage();
      return new Outcome(RecordSchema.refusing(why), false, 0);
    } catch (IOException e) {
      String why = "its schema, of id " + id + ", cannot be used: " + e.getMessage();
      return new Outcome(RecordSchema.refusing(why), true, 0);
    }
  }

  private RecordSchema compile(JsonNode schema)
      throws IOException, NotRegistered, RegistryTrouble, InterruptedException {
    String type = schema.path("schemaType").asText("AVRO");
    String text = schema.path("schema").asText();
    switch (type) {
      case "JSON" -> {
        return Objects.requireNonNullElse(
            ConnectJsonSchema.of(Json.MAPPER.readTree(text)), RegistryLookup::passOn);
      }
      case "AVRO", "" -> {
        fetchReferences(schema);
        return AvroSchemas.ofText(text, textByName.values());
      }
      case "PROTOBUF" -> {
        fetchReferences(schema);
        return ProtobufSchemas.ofText(text, textByName);
      }
      default ->
          throw new IOException(
              "its type is " + Excerpts.of(type) + ", not AVRO, PROTOBUF or JSON");
    }
  }

  /** A plain JSON Schema's record is not parsed here, since whoever reads the event does that. */
  private static void passOn(byte[] record, int start, JsonGenerator json) throws IOException {
    if (!(json.getOutputTarget() instanceof OutputStream bytes)) {
      throw new IOException("it can be passed on only as bytes");
    }
    json.flush();
    bytes.write(record, start, record.length - start);
  }

  /** Of two references with one name the first counts, as it does for Confluent's serializers. */
  private void fetchReferences(JsonNode schema)
      throws IOException, NotRegistered, RegistryTrouble, InterruptedException {
    for (JsonNode reference : schema.path("references")) {
      String name = reference.path("name").asText("");
      String subject = reference.path("subject").asText("");
      int version = reference.path("version").asInt();
      if (name.isEmpty() || subject.isEmpty() || version == 0) {
        throw new IOException("a reference lacks its name, subject or version");
      }
      if (!namesSeen.add(name)) {
        continue;
      }
      if (namesSeen.size() > MAX_REFERENCES) {
        throw new IOException("it refers to over " + MAX_REFERENCES + " other schemas");
      }
      subject = inContextOf(schema.path("subject").asText(""), subject);
      JsonNode referred =
          fetch(
              "/subjects/" + escape(subject) + "/versions/" + version + "?deleted=true",
              NO_SUCH_VERSION,
              "version %s of the subject %s, which its schema, of id %s, refers to"
                  .formatted(version, Excerpts.of(subject), id));
      fetchReferences(referred);
      textByName.put(name, referred.path("schema").asText());
    }
  }

  /** A subject may start with a context, as in {@code :.eu:orders}, which its references share. */
  private static String inContextOf(String parent, String subject) {
    return parent.startsWith(":.") && !subject.startsWith(":.")
        ? parent.substring(0, parent.indexOf(':', 1) + 1) + subject
        : subject;
  }

  private static String escape(String subject) {
    return URLEncoder.encode(subject, UTF_8).replace("+", "%20");
  }

  private JsonNode fetch(String path, Set<Integer> codesOfAbsence, String what)
      throws IOException, NotRegistered, RegistryTrouble, InterruptedException {
    Answer answer = endpoint.get(path);
    int status = answer.status();
    JsonNode body = jsonOf(answer);
    boolean isSchema = answer.whole() ? body.path("schema").isTextual() : answer.body()[0] == '{';
    if (status == 200 && isSchema) {
      textBytes += answer.body().length;
      if (textBytes > RegistryEndpoint.MAX_ANSWER_BYTES) {
        throw new IOException("it is over 8 MiB, with the schemas that it refers to");
      }
      return body;
    }
    if (status == 404 && codesOfAbsence.contains(body.path("error_code").asInt())) {
      throw new NotRegistered(what);
    }
    throw new RegistryTrouble(conductOf(status));
  }

  private static JsonNode jsonOf(Answer answer) {
    try {
      return answer.whole() ? Json.MAPPER.readTree(answer.body()) : MissingNode.getInstance();
    } catch (IOException | NumberFormatException notJson) {
      return MissingNode.getInstance();
    }
  }

  private static String conductOf(int status) {
    return switch (status) {
      case 200, 404 -> "answers " + status + ", but not as a registry does: check the URL's path";
      case 401, 403 ->
          "refuses the login ("
              + status
              + "): check schemaRegistry.user and schemaRegistry.password";
      case 301, 302, 303, 307, 308 ->
          "redirects (" + status + "), which is not followed: give the URL that it leads to";
      default -> "answers with the status " + status;
    };
  }
}
