package dev.tally.it.compat;

import japicmp.cmp.JApiCmpArchive;
import japicmp.cmp.JarArchiveComparator;
import japicmp.cmp.JarArchiveComparatorOptions;
import japicmp.config.Options;
import japicmp.model.JApiClass;
import japicmp.output.stdout.StdoutOutputGenerator;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;

/** Compares two jars of the client with japicmp. */
final class ClientApi {
  private ClientApi() {}

  /** A report for each public class that a producer could no longer link or compile against. */
  static List<String> broken(Path released, Path current) {
    Options options = Options.newDefault();
    options.setOutputOnlyModifications(true);
    List<JApiClass> classes =
        new JarArchiveComparator(JarArchiveComparatorOptions.of(options))
            .compare(
                new JApiCmpArchive(released.toFile(), "released"),
                new JApiCmpArchive(current.toFile(), "current"));
    return classes.stream()
        .filter(type -> !type.isBinaryCompatible() || !type.isSourceCompatible())
        .map(type -> new StdoutOutputGenerator(options, new ArrayList<>(List.of(type))).generate())
        .toList();
  }

  /** Maven puts a module on the class path as a folder or as a jar, by the phase that it runs. */
  static void pack(Path classes, Path jar) throws IOException {
    if (!Files.isDirectory(classes)) {
      try (FileSystem archive = FileSystems.newFileSystem(classes)) {
        pack(archive.getPath("/"), jar);
      }
      return;
    }
    try (Stream<Path> files = Files.walk(classes);
        JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
      for (Path file : files.filter(f -> f.toString().endsWith(".class")).sorted().toList()) {
        out.putNextEntry(new JarEntry(classes.relativize(file).toString()));
        Files.copy(file, out);
      }
    }
  }
}
