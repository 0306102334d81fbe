package dev.tally.it.compat;

import dev.tally.client.TallyClient;
import java.io.IOException;
import java.io.InputStream;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A folder that records what a release offers to programs. Once released, it is never edited. */
record Release(Path folder) {
  private static final Path RESOURCES =
      Path.of(System.getProperty("tally.checkout"), "integration-tests/src/test/resources");

  static List<Release> all() throws IOException {
    try (Stream<Path> folders = Files.list(RESOURCES.resolve("releases"))) {
      return folders.filter(Files::isDirectory).sorted().map(Release::new).toList();
    }
  }

  static Release first() {
    return new Release(RESOURCES.resolve("releases/1"));
  }

  /** Records the code on the class path, as it would be if it were released now. */
  static Release record(Path folder) throws IOException, URISyntaxException {
    Release next = new Release(Files.createDirectories(folder));
    try (InputStream api = Release.class.getResourceAsStream("/dev/tally/schemas/openapi.json")) {
      Files.write(next.openApi(), api.readAllBytes());
    }
    Files.write(next.sample(), Files.readAllBytes(RESOURCES.resolve("compat/every-setting.yaml")));
    Files.write(next.settings(), SettingPromises.given(next.sample()));
    Files.write(next.flags(), FlagPromises.ofTally(next.sample()));
    ClientApi.pack(
        Path.of(TallyClient.class.getProtectionDomain().getCodeSource().getLocation().toURI()),
        next.client());
    return next;
  }

  Path client() {
    return folder.resolve("client.jar");
  }

  Path openApi() {
    return folder.resolve("openapi.json");
  }

  Path settings() {
    return folder.resolve("settings.txt");
  }

  /** A settings file, whose meaning is among {@link #settings}. */
  Path sample() {
    return folder.resolve("every-setting.yaml");
  }

  Path flags() {
    return folder.resolve("flags.txt");
  }

  @Override
  public String toString() {
    return "release " + folder.getFileName();
  }
}
