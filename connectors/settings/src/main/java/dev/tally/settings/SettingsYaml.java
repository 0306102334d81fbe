package dev.tally.settings;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.tally.json.InvalidInput;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.reader.UnicodeReader;

/**
 * Reads the YAML of the file or of one variable, and fills in references to the environment. Every
 * scalar stays text until it is bound, so a password of 007 stays 007.
 */
final class SettingsYaml extends YamlTree {
  private static final int MAX_BYTES = 1 << 20;
  private static final int MAX_DEPTH = 4;
  private static final Pattern REFERENCE = Pattern.compile("\\$\\$\\{|\\$\\{(?:(\\w+)})?");

  private final GivenSettings given;
  private final String source;
  private final JsonPointer target;

  /** The source is the file, whose target is the root, or a variable, whose target is a setting. */
  SettingsYaml(GivenSettings given, String source, JsonPointer target) {
    super(MAX_DEPTH);
    this.given = given;
    this.source = source;
    this.target = target;
  }

  JsonNode read(Path file) {
    try (var in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      return bytes.length > MAX_BYTES
          ? unusable(source + ": is over 1 MiB, which is too large for a settings file")
          : read(new UnicodeReader(new ByteArrayInputStream(bytes)));
    } catch (NoSuchFileException e) {
      return unusable(source + ": there is no such settings file");
    } catch (AccessDeniedException e) {
      return unusable(source + ": this user may not read the settings file");
    } catch (IOException e) {
      return unusable(source + ": cannot be read: " + e.getMessage());
    }
  }

  // The parser's own messages quote the text, which may be a secret, so they are not passed on.
  JsonNode read(Reader text) {
    LoaderOptions options = new LoaderOptions();
    options.setMergeOnCompose(true);
    try {
      Node root = new Yaml(options).compose(text);
      return root == null ? NullNode.getInstance() : convert(root, target, 0);
    } catch (InvalidInput e) {
      return unusable(e.getMessage());
    } catch (MarkedYAMLException e) {
      return unusable(
          position(e.getProblemMark())
              + ": is not valid YAML at column "
              + (e.getProblemMark().getColumn() + 1)
              + ". Indent with spaces, and quote values that hold punctuation");
    } catch (YAMLException e) {
      return e.getCause() instanceof CharacterCodingException
          ? unusable(source + ": is not UTF-8 or UTF-16 text. Save it as UTF-8")
          : unusable(source + ": is not YAML text, or is nested too deeply");
    }
  }

  @Override
  protected JsonNode convert(Node node, JsonPointer at, int depth) {
    given.origins.put(at, position(node.getStartMark()));
    return super.convert(node, at, depth);
  }

  @Override
  protected String position(Mark mark) {
    return target.matches() ? source + ":" + (mark.getLine() + 1) : source;
  }

  @Override
  protected JsonNode scalar(ScalarNode scalar, JsonPointer at) {
    Matcher references = REFERENCE.matcher(scalar.getValue());
    String text = references.replaceAll(found -> Matcher.quoteReplacement(expand(found, at)));
    return given.refused.contains(at) ? NullNode.getInstance() : TextNode.valueOf(text);
  }

  private String expand(MatchResult reference, JsonPointer at) {
    String variable = reference.group(1);
    if (variable == null) {
      if (!reference.group().equals("$${")) {
        given.refuse(at, "${ must begin a ${VARIABLE}. For the two characters, write $${");
      }
      return "${";
    }
    given.referenced.add(variable);
    if (!given.env.containsKey(variable)) {
      given.refuse(at, "the environment variable " + variable + " is not set");
    }
    return given.env.getOrDefault(variable, "");
  }

  private JsonNode unusable(String problem) {
    given.problems.add(problem);
    return NullNode.getInstance();
  }
}
