package dev.tally.settings;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Reads YAML into {@link Given} values, and fills in references to the environment. */
final class YamlInput {
  private static final int MAX_BYTES = 1 << 20;

  /** Deeper than any setting. It also ends an alias that refers to itself. */
  private static final int MAX_DEPTH = 4;

  private static final Pattern REFERENCE = Pattern.compile("\\$\\$\\{|\\$\\{(?:(\\w+)})?");

  private final Map<String, String> env;
  private final List<String> problems;
  private final Set<String> referenced = new HashSet<>();

  YamlInput(Map<String, String> env, List<String> problems) {
    this.env = env;
    this.problems = problems;
  }

  /** The text as it must be written to be read back unchanged. */
  static String escape(String text) {
    return text.replace("${", "$${");
  }

  boolean refersTo(String variable) {
    return referenced.contains(variable);
  }

  Given file(Path file) {
    String name = file.toString();
    try (var in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      return bytes.length > MAX_BYTES
          ? unusable(name, "is over 1 MiB, which is too large for a settings file")
          : parse(
              new UnicodeReader(new ByteArrayInputStream(bytes)), name, line -> name + ":" + line);
    } catch (NoSuchFileException e) {
      return unusable(name, "there is no such settings file");
    } catch (AccessDeniedException e) {
      return unusable(name, "this user may not read the settings file");
    } catch (IOException e) {
      return unusable(name, "cannot be read: " + e.getMessage());
    }
  }

  Given variable(String name, String yaml) {
    return parse(new StringReader(yaml), name, line -> name);
  }

  // The parser's own messages quote the text, which may be a secret, so they are not passed on.
  private Given parse(Reader text, String name, IntFunction<String> origin) {
    LoaderOptions options = new LoaderOptions();
    options.setMergeOnCompose(true);
    try {
      Node root = new Yaml(options).compose(text);
      return root == null ? new Given.Blank(name) : convert(root, origin, 0);
    } catch (MarkedYAMLException e) {
      return unusable(
          origin.apply(e.getProblemMark().getLine() + 1),
          "is not valid YAML at column "
              + (e.getProblemMark().getColumn() + 1)
              + ". Indent with spaces, and quote values that hold punctuation");
    } catch (YAMLException e) {
      return unusable(
          name,
          e.getCause() instanceof CharacterCodingException
              ? "is not UTF-8 or UTF-16 text. Save it as UTF-8"
              : "is not YAML text, or is nested too deeply");
    }
  }

  private Given convert(Node node, IntFunction<String> origin, int depth) {
    String at = origin.apply(node.getStartMark().getLine() + 1);
    if (node.getTag().isSecondary()) {
      return unusable(at, "a value that starts with ! must be quoted");
    }
    if (node instanceof ScalarNode scalar) {
      return scalar.getTag().equals(Tag.NULL) ? new Given.Blank(at) : expand(scalar.getValue(), at);
    }
    if (depth >= MAX_DEPTH) {
      return unusable(at, "is nested more deeply than any setting");
    }
    if (node instanceof SequenceNode list) {
      return new Given.Items(
          list.getValue().stream().map(item -> convert(item, origin, depth + 1)).toList(), at);
    }
    Map<String, Given> members = new LinkedHashMap<>();
    for (NodeTuple member : ((MappingNode) node).getValue()) {
      String keyAt = origin.apply(member.getKeyNode().getStartMark().getLine() + 1);
      if (!(member.getKeyNode() instanceof ScalarNode key)) {
        problems.add(keyAt + ": a setting's name must be plain text");
      } else if (members.put(key.getValue(), convert(member.getValueNode(), origin, depth + 1))
          != null) {
        problems.add(keyAt + ": " + SettingNames.printable(key.getValue()) + " is given twice");
      }
    }
    return new Given.Members(members, at);
  }

  private Given expand(String text, String at) {
    StringBuilder expanded = new StringBuilder();
    Matcher reference = REFERENCE.matcher(text);
    while (reference.find()) {
      String value = "${";
      if (!reference.group().equals("$${")) {
        String variable = reference.group(1);
        if (variable == null) {
          return unusable(at, "${ must begin a ${VARIABLE}. For the two characters, write $${");
        }
        referenced.add(variable);
        value = env.get(variable);
        if (value == null) {
          return unusable(at, "the environment variable " + variable + " is not set");
        }
      }
      reference.appendReplacement(expanded, Matcher.quoteReplacement(value));
    }
    return new Given.Text(reference.appendTail(expanded).toString(), at);
  }

  private Given unusable(String at, String problem) {
    problems.add(at + ": " + problem);
    return new Given.Unusable(at);
  }
}
