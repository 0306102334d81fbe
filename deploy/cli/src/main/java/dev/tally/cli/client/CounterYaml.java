package dev.tally.cli.client;

import static dev.tally.json.InvalidInput.quote;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.tally.json.InvalidInput;
import dev.tally.json.Json;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/**
 * Turns YAML into JSON. Only what JSON would read as a number or a boolean is one, so that {@code
 * NO}, {@code 007} and {@code 12:30} stay the text that events hold.
 */
final class CounterYaml {
  private static final Pattern NUMBER =
      Pattern.compile("-?(0|[1-9][0-9]{0,99})(\\.[0-9]{1,100})?([eE][-+]?[0-9]{1,4})?");

  /** These bound what aliases expand to. The depth also ends one that refers to itself. */
  private static final int MAX_NODES = 1_000_000;

  private static final int MAX_DEPTH = 8;

  private int nodes;

  private CounterYaml() {}

  /** Throws {@link InvalidInput}. */
  static List<JsonNode> documents(String text) throws IOException {
    LoaderOptions options = new LoaderOptions();
    options.setMergeOnCompose(true);
    options.setMaxAliasesForCollections(MAX_NODES);
    options.setCodePointLimit(CounterFile.MAX_BYTES);
    CounterYaml yaml = new CounterYaml();
    List<JsonNode> documents = new ArrayList<>();
    try {
      for (Node root : new Yaml(options).composeAll(new StringReader(text))) {
        documents.add(yaml.convert(root, 0));
      }
    } catch (MarkedYAMLException e) {
      throw new InvalidInput(
          at(e.getProblemMark()),
          "is not valid YAML ("
              + e.getProblem()
              + "). Indent with spaces, and quote values that hold punctuation");
    } catch (YAMLException e) {
      throw new InvalidInput("YAML", String.valueOf(e.getMessage()));
    }
    return documents;
  }

  private JsonNode convert(Node node, int depth) throws IOException {
    if (depth > MAX_DEPTH || ++nodes > MAX_NODES) {
      throw new InvalidInput(at(node.getStartMark()), "is nested or repeated beyond any counter");
    }
    if (node.getTag().isSecondary()) {
      throw new InvalidInput(at(node.getStartMark()), "a value that starts with ! must be quoted");
    }
    if (node instanceof ScalarNode scalar) {
      return scalar(scalar);
    }
    if (node instanceof SequenceNode list) {
      ArrayNode items = Json.MAPPER.createArrayNode();
      for (Node item : list.getValue()) {
        items.add(convert(item, depth + 1));
      }
      return items;
    }
    ObjectNode members = Json.MAPPER.createObjectNode();
    for (NodeTuple member : ((MappingNode) node).getValue()) {
      String where = at(member.getKeyNode().getStartMark());
      if (!(member.getKeyNode() instanceof ScalarNode key)) {
        throw new InvalidInput(where, "a field's name must be plain text");
      }
      if (members.replace(key.getValue(), convert(member.getValueNode(), depth + 1)) != null) {
        throw new InvalidInput(where, quote(key.getValue()) + " is given twice");
      }
    }
    return members;
  }

  private static JsonNode scalar(ScalarNode scalar) throws IOException {
    String text = scalar.getValue();
    Tag tag = scalar.getTag();
    if (tag.equals(Tag.NULL)) {
      return NullNode.getInstance();
    }
    if (tag.equals(Tag.BOOL) && text.matches("(?i)true|false")) {
      return BooleanNode.valueOf(Boolean.parseBoolean(text));
    }
    return (tag.equals(Tag.INT) || tag.equals(Tag.FLOAT)) && NUMBER.matcher(text).matches()
        ? Json.MAPPER.readTree(text)
        : TextNode.valueOf(text);
  }

  private static String at(Mark mark) {
    return "line " + (mark.getLine() + 1) + ", column " + (mark.getColumn() + 1);
  }
}
