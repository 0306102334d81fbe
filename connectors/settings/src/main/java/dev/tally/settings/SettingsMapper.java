package dev.tally.settings;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.EnumNamingStrategies;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.CoercionAction;
import com.fasterxml.jackson.databind.cfg.CoercionInputShape;
import com.fasterxml.jackson.databind.deser.DeserializationProblemHandler;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.TextNode;
import java.io.IOException;

/** How Jackson turns {@link Settings} into a tree, and a tree of text back into settings. */
final class SettingsMapper {
  static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .addHandler(new WideSpaces())
          .addModule(DurationText.module())
          .enumNamingStrategy(EnumNamingStrategies.KEBAB_CASE)
          .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
          .enable(DeserializationFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
          .enable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
          .defaultSetterInfo(JsonSetter.Value.forContentNulls(Nulls.FAIL))
          .withCoercionConfigDefaults(
              all -> all.setCoercion(CoercionInputShape.EmptyString, CoercionAction.Fail))
          .build();

  /** Every setting, with its default or null. Never changed. */
  static final JsonNode DEFAULTS = MAPPER.valueToTree(Settings.DEFAULTS);

  private SettingsMapper() {}

  /** Jackson trims only ASCII spaces off a number or a word. Input methods type others. */
  private static final class WideSpaces extends DeserializationProblemHandler {
    @Override
    public Object handleWeirdStringValue(
        DeserializationContext context, Class<?> type, String text, String failure)
        throws IOException {
      String word = text.strip();
      return word.equals(text)
          ? NOT_HANDLED
          : context.readTreeAsValue(TextNode.valueOf(word), type);
    }
  }
}
