package dev.tally.cli.client;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.tally.json.InvalidInput;
import dev.tally.json.Json;
import dev.tally.settings.YamlTree;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.Tag;

/**
 * Turns YAML into JSON. Only what JSON would read as a number or a boolean is one, so that {@code
 * NO}, {@code 007} and {@code 12:30} stay the text that events hold.
 */
final class CounterYaml extends YamlTree {
  private static final Set<Tag> TYPED = Set.of(Tag.BOOL, Tag.INT, Tag.FLOAT);

  /** The bounds keep a hash such as {@code 5e123456} text. */
  private static final Pattern JSON_LITERAL =
      Pattern.compile("true|false|-?(0|[1-9][0-9]{0,99})(\\.[0-9]{1,100})?(e[-+]?[0-9]{1,4})?");

  private static final int MAX_DEPTH = 8;

  private CounterYaml() {
    super(MAX_DEPTH);
  }

  /** Throws {@link InvalidInput}. */
  static List<JsonNode> documents(String text) {
    LoaderOptions options = new LoaderOptions();
    options.setMergeOnCompose(true);
    options.setMaxAliasesForCollections(MAX_NODES);
    options.setCodePointLimit(CounterFile.MAX_BYTES);
    CounterYaml yaml = new CounterYaml();
    List<JsonNode> documents = new ArrayList<>();
    try {
      for (Node root : new Yaml(options).composeAll(new StringReader(text))) {
        documents.add(yaml.convert(root, JsonPointer.empty(), 0));
      }
    } catch (MarkedYAMLException e) {
      throw new InvalidInput(
          yaml.position(e.getProblemMark()),
          "is not valid YAML ("
              + e.getProblem()
              + "). Indent with spaces, and quote values that hold punctuation");
    } catch (YAMLException e) {
      throw new InvalidInput("YAML", String.valueOf(e.getMessage()));
    }
    return documents;
  }

  @Override
  protected JsonNode scalar(ScalarNode scalar, JsonPointer at) {
    String literal = scalar.getValue().toLowerCase(Locale.ROOT);
    return TYPED.contains(scalar.getTag()) && JSON_LITERAL.matcher(literal).matches()
        ? Json.read("A literal", literal)
        : TextNode.valueOf(scalar.getValue());
  }

  @Override
  protected String position(Mark mark) {
    return "line " + (mark.getLine() + 1) + ", column " + (mark.getColumn() + 1);
  }
}
