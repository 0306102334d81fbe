package dev.tally.settings;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.json.InvalidInput;
import dev.tally.json.Json;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/**
 * Hands what SnakeYAML has parsed to Jackson, whose own YAML reader follows no aliases and keeps no
 * lines. A subclass says what a scalar means.
 */
public abstract class YamlTree {
  /** This and the depth bound what aliases expand to, also one that refers to itself. */
  protected static final int MAX_NODES = 1_000_000;

  private final int maxDepth;
  private int nodes;

  protected YamlTree(int maxDepth) {
    this.maxDepth = maxDepth;
  }

  /** The value of a scalar that is not null. */
  protected abstract JsonNode scalar(ScalarNode scalar, JsonPointer at);

  /** A place in the text, as a message names it. */
  protected abstract String position(Mark mark);

  /** Called for every node, from the root down. Throws {@link InvalidInput}. */
  protected JsonNode convert(Node node, JsonPointer at, int depth) {
    if (depth > maxDepth || ++nodes > MAX_NODES) {
      throw fault(node, "is nested more deeply, or repeated more often, than anything Tally reads");
    }
    if (node.getTag().isSecondary()) {
      throw fault(node, "a value that starts with ! must be quoted");
    }
    if (node instanceof ScalarNode scalar) {
      return scalar.getTag().equals(Tag.NULL) ? NullNode.getInstance() : scalar(scalar, at);
    }
    if (node instanceof SequenceNode list) {
      ArrayNode items = Json.MAPPER.createArrayNode();
      for (Node item : list.getValue()) {
        items.add(convert(item, at.appendIndex(items.size()), depth + 1));
      }
      return items;
    }
    ObjectNode members = Json.object();
    for (NodeTuple member : ((MappingNode) node).getValue()) {
      if (!(member.getKeyNode() instanceof ScalarNode key)) {
        throw fault(member.getKeyNode(), "a name must be plain text");
      }
      String name = key.getValue();
      if (members.has(name)) {
        throw fault(key, SettingNames.printable(name) + " is given twice");
      }
      members.set(name, convert(member.getValueNode(), at.appendProperty(name), depth + 1));
    }
    return members;
  }

  private InvalidInput fault(Node node, String problem) {
    return new InvalidInput(position(node.getStartMark()), problem);
  }
}
