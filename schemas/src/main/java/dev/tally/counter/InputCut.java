package dev.tally.counter;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.json.Json;
import java.util.ArrayList;
import java.util.List;

/**
 * Where the counted partitions ended when a request was made. A record below the cut came before
 * the request, however late the job reads it, and however often.
 */
public record InputCut(List<Topic> topics) {
  public static final InputCut NONE = new InputCut(List.of());

  /** {@code ends} has each partition's end offset, by its number. */
  public record Topic(String name, String id, List<Long> ends) {}

  ArrayNode toJson() {
    ArrayNode json = Json.MAPPER.createArrayNode();
    for (Topic topic : topics) {
      ObjectNode entry = json.addObject().put("topic", topic.name).put("topicId", topic.id);
      topic.ends.forEach(entry.putArray("ends")::add);
    }
    return json;
  }

  static InputCut fromJson(JsonNode json) {
    List<Topic> topics = new ArrayList<>();
    for (JsonNode entry : json) {
      List<Long> ends = entry.path("ends").valueStream().map(JsonNode::asLong).toList();
      topics.add(new Topic(entry.path("topic").asText(), entry.path("topicId").asText(), ends));
    }
    return new InputCut(List.copyOf(topics));
  }
}
