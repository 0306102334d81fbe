package dev.tally.it.compat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Finds what would break a caller that was written against a released OpenAPI file: a request that
 * is no longer valid, or a response that it cannot read.
 *
 * <p>openapi-diff 2.1.7 is no substitute. In an OpenAPI 3.1 file it passes a changed type, a
 * removed optional field, and a value removed from the choices of a counter's filter.
 */
final class OpenApiChanges {
  private enum Side {
    REQUEST,
    RESPONSE
  }

  private static final Set<String> METHODS =
      Set.of("get", "put", "post", "delete", "options", "head", "patch", "trace");
  private static final Set<String> ANY_TYPE =
      Set.of("null", "boolean", "integer", "number", "string", "array", "object");

  private final JsonNode releasedFile;
  private final JsonNode currentFile;
  private final List<String> broken = new ArrayList<>();

  /** The comparisons of schemas that are under way. It ends a schema that refers to itself. */
  private final Set<List<JsonNode>> open = new HashSet<>();

  private OpenApiChanges(JsonNode released, JsonNode current) {
    this.releasedFile = released;
    this.currentFile = current;
  }

  static List<String> broken(JsonNode released, JsonNode current) {
    OpenApiChanges changes = new OpenApiChanges(released, current);
    changes.eachKept("", released.path("paths"), current.path("paths"), changes::route);
    return changes.broken;
  }

  private void route(String at, JsonNode was, JsonNode now) {
    for (Map.Entry<String, JsonNode> operation : was.properties()) {
      String method = operation.getKey();
      if (METHODS.contains(method) && holds(now.has(method), at + " " + method, "is gone")) {
        parameters(
            at + " " + method,
            parametersOf(releasedFile, was, method),
            parametersOf(currentFile, now, method));
        operation(at + " " + method, operation.getValue(), now.get(method));
      }
    }
  }

  private void operation(String at, JsonNode was, JsonNode now) {
    same(at, was, now, "operationId", "x-role");
    JsonNode ways = now.has("security") ? now.get("security") : currentFile.path("security");
    JsonNode oldWays = was.has("security") ? was.get("security") : releasedFile.path("security");
    holds(
        ways.isEmpty() || (!oldWays.isEmpty() && values(ways).containsAll(values(oldWays))),
        at,
        "has stricter security");
    JsonNode oldBody = resolve(releasedFile, was.path("requestBody"));
    JsonNode body = resolve(currentFile, now.path("requestBody"));
    notNewly("required", at + " body", oldBody, body);
    content(at + " body", oldBody, body, Side.REQUEST);
    eachKept(at + " response", was.path("responses"), now.path("responses"), this::response);
  }

  private void parameters(String at, Map<String, JsonNode> was, Map<String, JsonNode> now) {
    was.forEach(
        (name, old) -> {
          if (holds(now.containsKey(name), at + " " + name, "is gone")) {
            same(at + " " + name, old, now.get(name), "style", "explode");
            schema(at + " " + name, old.path("schema"), now.get(name).path("schema"), Side.REQUEST);
          }
        });
    now.forEach(
        (name, parameter) ->
            notNewly(
                "required",
                at + " " + name,
                was.getOrDefault(name, MissingNode.getInstance()),
                parameter));
  }

  private void response(String at, JsonNode was, JsonNode now) {
    eachKept(at + " header", was.path("headers"), now.path("headers"), schemas(Side.RESPONSE));
    content(at, was, now, Side.RESPONSE);
  }

  private void content(String at, JsonNode was, JsonNode now, Side side) {
    eachKept(at, was.path("content"), now.path("content"), schemas(side));
  }

  private Comparison schemas(Side side) {
    return (at, was, now) -> schema(at, was.path("schema"), now.path("schema"), side);
  }

  private void schema(String at, JsonNode released, JsonNode current, Side side) {
    JsonNode was = resolve(releasedFile, released);
    JsonNode now = resolve(currentFile, current);
    if (!open.add(List.of(was, now))) {
      return;
    }
    if (side == Side.REQUEST) {
      stillAccepts(at, was, now);
    } else {
      stillGives(at, was, now);
    }
    // A response may gain a choice, such as an error code. Neither side may lose one.
    for (JsonNode choice : choices(was)) {
      holds(
          choices(now).isEmpty() || choices(now).contains(choice), at, "lost the value " + choice);
    }
    Comparison parts = (part, old, next) -> schema(part, old, next, side);
    eachKept(at, was.path("properties"), now.path("properties"), parts);
    for (String keyword : List.of("items", "additionalProperties", "propertyNames")) {
      boolean isDescribed = was.path(keyword).isObject() || now.path(keyword).isObject();
      // Where false allowed nothing, no caller sends or expects anything.
      if (isDescribed && was.path(keyword).asBoolean(true)) {
        parts.of(at + " " + keyword, was.path(keyword), now.path(keyword));
      }
    }
    for (String keyword : List.of("oneOf", "anyOf", "allOf")) {
      for (int i = 0; i < was.path(keyword).size(); i++) {
        String part = at + " " + keyword + " " + i;
        if (holds(now.path(keyword).has(i), part, "is gone")) {
          parts.of(part, was.get(keyword).get(i), now.get(keyword).get(i));
        }
      }
    }
    open.remove(List.of(was, now));
  }

  private void stillAccepts(String at, JsonNode was, JsonNode now) {
    holds(types(now).containsAll(types(was)), at, "accepts fewer types");
    holds(choices(now).isEmpty() || !choices(was).isEmpty(), at, "is now limited to choices");
    for (JsonNode field : now.path("required")) {
      holds(values(was.path("required")).contains(field), at, "now requires " + field);
    }
    notNewly("readOnly", at, was, now);
    holds(
        now.path("additionalProperties").asBoolean(true)
            || !was.path("additionalProperties").asBoolean(true),
        at,
        "now refuses other fields");
    if (was.has("default")) {
      same(at, was, now, "default");
    }
    for (Map.Entry<String, JsonNode> limit : now.properties()) {
      String keyword = limit.getKey();
      boolean isUpper = keyword.matches("max.*|exclusiveMaximum");
      if (isUpper || keyword.matches("min.*|exclusiveMinimum")) {
        int growth = limit.getValue().decimalValue().compareTo(was.path(keyword).decimalValue());
        holds(
            was.has(keyword) && (isUpper ? growth >= 0 : growth <= 0),
            at,
            "has a tighter " + keyword);
      } else if (keyword.matches("pattern|format|multipleOf|uniqueItems|not|allOf")) {
        same(at, was, now, keyword);
      }
    }
  }

  private void stillGives(String at, JsonNode was, JsonNode now) {
    holds(types(was).containsAll(types(now)), at, "gives another type");
    for (JsonNode field : was.path("required")) {
      holds(values(now.path("required")).contains(field), at, "no longer always gives " + field);
    }
    if (was.has("format")) {
      same(at, was, now, "format");
    }
  }

  private interface Comparison {
    void of(String at, JsonNode was, JsonNode now);
  }

  /** Each released member must be there still, and is compared. */
  private void eachKept(String at, JsonNode was, JsonNode now, Comparison comparison) {
    was.forEachEntry(
        (name, old) -> {
          String member = (at + " " + name).strip();
          if (holds(now.has(name), member, "is gone")) {
            comparison.of(member, resolve(releasedFile, old), resolve(currentFile, now.get(name)));
          }
        });
  }

  private void same(String at, JsonNode was, JsonNode now, String... keywords) {
    for (String keyword : keywords) {
      holds(was.path(keyword).equals(now.path(keyword)), at, "has another " + keyword);
    }
  }

  private void notNewly(String flag, String at, JsonNode was, JsonNode now) {
    holds(was.path(flag).asBoolean() || !now.path(flag).asBoolean(), at, "is now " + flag);
  }

  private boolean holds(boolean condition, String at, String otherwise) {
    if (!condition) {
      broken.add(at + ": " + otherwise);
    }
    return condition;
  }

  /** Those of the route and of the operation, by names such as {@code query limit}. */
  private static Map<String, JsonNode> parametersOf(JsonNode file, JsonNode route, String method) {
    Map<String, JsonNode> parameters = new LinkedHashMap<>();
    for (JsonNode holder : List.of(route, route.get(method))) {
      for (JsonNode reference : holder.path("parameters")) {
        JsonNode parameter = resolve(file, reference);
        parameters.put(
            parameter.path("in").asText() + " " + parameter.path("name").asText(), parameter);
      }
    }
    return parameters;
  }

  /** In OpenAPI 3.1, what stands beside a {@code $ref} holds as well as what it refers to. */
  private static JsonNode resolve(JsonNode file, JsonNode node) {
    if (!node.has("$ref")) {
      return node;
    }
    JsonNode target = file.requiredAt(node.get("$ref").asText().substring(1));
    ObjectNode merged = resolve(file, target).deepCopy();
    node.forEachEntry(
        (keyword, value) -> {
          if (keyword.equals("required") && value.isArray()) {
            value.forEach(merged.withArrayProperty(keyword)::add);
          } else if (keyword.equals("properties")) {
            merged.withObjectProperty(keyword).setAll((ObjectNode) value);
          } else if (!keyword.equals("$ref")) {
            merged.set(keyword, value);
          }
        });
    return merged;
  }

  private static Set<String> types(JsonNode schema) {
    JsonNode type = schema.path("type");
    if (type.isMissingNode()) {
      return ANY_TYPE;
    }
    Set<String> types = new HashSet<>();
    (type.isArray() ? type : List.of(type)).forEach(name -> types.add(name.asText()));
    if (types.contains("number")) {
      types.add("integer");
    }
    return types;
  }

  private static Set<JsonNode> choices(JsonNode schema) {
    return schema.has("const") ? Set.of(schema.get("const")) : values(schema.path("enum"));
  }

  private static Set<JsonNode> values(JsonNode list) {
    return list.valueStream().collect(Collectors.toSet());
  }
}
