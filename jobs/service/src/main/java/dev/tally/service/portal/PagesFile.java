package dev.tally.service.portal;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * A file of the portal, held in memory so that no request's path is ever looked up on a disk.
 *
 * @param tag its entity tag, quoted
 */
@SuppressWarnings("ArrayRecordComponent") // Only carried, never compared.
record PagesFile(String type, String tag, byte[] bytes) {
  private static final String FOLDER = "dev/tally/service/portal/pages";
  private static final Map<String, String> TYPES =
      Map.of(
          "html", "text/html; charset=utf-8",
          "css", "text/css; charset=utf-8",
          "js", "text/javascript; charset=utf-8",
          "svg", "image/svg+xml");

  /** The pages' own files and uPlot's, by their paths. */
  static Map<String, PagesFile> all() {
    Map<String, PagesFile> files = new HashMap<>();
    try {
      Path code =
          Path.of(PortalPages.class.getProtectionDomain().getCodeSource().getLocation().toURI());
      if (Files.isDirectory(code)) {
        addFolder(files, code.resolve(FOLDER));
      } else {
        try (FileSystem jar = FileSystems.newFileSystem(code)) {
          addFolder(files, jar.getPath(FOLDER));
        }
      }
      addUplot(files);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
    return Map.copyOf(files);
  }

  private static void addFolder(Map<String, PagesFile> files, Path folder) throws IOException {
    try (Stream<Path> paths = Files.walk(folder)) {
      for (Path path : paths.filter(Files::isRegularFile).toList()) {
        add(files, folder.relativize(path).toString(), Files.readAllBytes(path));
      }
    }
  }

  private static void addUplot(Map<String, PagesFile> files) throws IOException {
    Properties pom = new Properties();
    try (InputStream in = open("/META-INF/maven/org.webjars.npm/uplot/pom.properties")) {
      pom.load(in);
    }
    String dist = "/META-INF/resources/webjars/uplot/" + pom.getProperty("version") + "/dist/";
    try (InputStream script = open(dist + "uPlot.esm.js");
        InputStream style = open(dist + "uPlot.min.css")) {
      add(files, "uplot.js", script.readAllBytes());
      add(files, "uplot.css", style.readAllBytes());
    }
  }

  /** Leaves out what is of no known type, such as an editor's backup. */
  private static void add(Map<String, PagesFile> files, String name, byte[] bytes) {
    String type = TYPES.get(name.substring(name.lastIndexOf('.') + 1));
    if (type != null) {
      files.put(name, new PagesFile(type, "\"" + UUID.nameUUIDFromBytes(bytes) + "\"", bytes));
    }
  }

  private static InputStream open(String resource) {
    return requireNonNull(PortalPages.class.getResourceAsStream(resource), resource);
  }
}
