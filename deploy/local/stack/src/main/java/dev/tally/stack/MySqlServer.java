package dev.tally.stack;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * MariaDB with a row binlog, which stands in for MySQL. It has one account, {@code tally}, with a
 * random password, and no {@code root}.
 */
public record MySqlServer(Home home, Path folder, int port) implements Server {
  public static final String USER = "tally";

  private static final Pattern MISSING_LIBRARY =
      Pattern.compile("error while loading shared libraries: ([^:]+):");

  @Override
  public String name() {
    return "mysql";
  }

  @Override
  public List<String> prepare(Path log) throws IOException, InterruptedException {
    requireRunnable();
    FolderWrites.emptyFolder(folder.resolve("tmp"));
    Path data = folder.resolve("data");
    if (!Files.exists(data)) {
      // Built beside its place, so that an interrupted first start leaves nothing half made.
      Path draft = FolderWrites.emptyFolder(folder.resolve("data.new"));
      createSystemTables(draft);
      Files.move(draft, data, StandardCopyOption.ATOMIC_MOVE);
    }
    String account = "'" + USER + "'@'" + Loopback.HOST + "'";
    Path init =
        FolderWrites.write(
            folder.resolve("init.sql"),
            String.join(
                "\n",
                "SET sql_log_bin = 0;",
                "CREATE OR REPLACE USER " + account + " IDENTIFIED BY '" + password() + "';",
                "GRANT ALL ON *.* TO " + account + " WITH GRANT OPTION;\n"));
    return command(
        data,
        "--init-file=" + init,
        "--bind-address=" + Loopback.HOST,
        "--port=" + port,
        "--socket=",
        "--pid-file=mariadb.pid",
        "--secure-file-priv=" + folder.resolve("tmp"),
        "--skip-name-resolve",
        "--skip-ssl",
        "--log-bin=binlog",
        "--binlog-format=ROW",
        "--binlog-expire-logs-seconds=604800",
        "--sync-binlog=1",
        "--server-id=1");
  }

  @Override
  public boolean isReady() {
    return Loopback.greets(port);
  }

  private List<String> command(Path data, String... more) {
    List<String> command =
        new ArrayList<>(
            List.of(
                home.lib("mysql/bin/mariadbd").toString(),
                "--no-defaults",
                "--basedir=" + home.lib("mysql"),
                "--lc-messages-dir=" + home.lib("mysql/share"),
                "--datadir=" + data,
                // Relative to the data folder, because a colon would split a longer path.
                "--tmpdir=../tmp",
                "--character-set-server=utf8mb4",
                "--innodb-buffer-pool-size=32M",
                "--innodb-log-file-size=16M",
                "--aria-pagecache-buffer-size=8M",
                "--key-buffer-size=1M",
                "--log-warnings=1"));
    if ("root".equals(System.getProperty("user.name"))) {
      command.add("--user=root");
    }
    command.addAll(List.of(more));
    return command;
  }

  private void requireRunnable() throws IOException, InterruptedException {
    Process process =
        new ProcessBuilder(home.lib("mysql/bin/mariadbd").toString(), "--no-defaults", "--version")
            .redirectErrorStream(true)
            .start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
    if (process.waitFor() != 0) {
      throw new StackException(whyNotRunnable(output));
    }
  }

  static String whyNotRunnable(String loaderOutput) {
    Matcher missing = MISSING_LIBRARY.matcher(loaderOutput);
    return missing.find()
        ? "MariaDB needs the system library "
            + missing.group(1)
            + "; install the package that provides it."
        : "MariaDB cannot run on this machine: " + loaderOutput.lines().findFirst().orElse("");
  }

  private void createSystemTables(Path data) throws IOException, InterruptedException {
    Path script =
        FolderWrites.write(
            folder.resolve("tmp/bootstrap.sql"),
            "CREATE DATABASE IF NOT EXISTS mysql;\nUSE mysql;\n"
                + Files.readString(home.lib("mysql/share/mariadb_system_tables.sql"))
                + Files.readString(home.lib("mysql/share/mariadb_performance_tables.sql")));
    Path output = folder.resolve("bootstrap.log");
    Process process =
        new ProcessBuilder(command(data, "--bootstrap"))
            .directory(data.toFile())
            .redirectInput(script.toFile())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    try {
      if (process.waitFor() != 0) {
        throw new StackException("MariaDB could not create its tables; see " + output + ".");
      }
    } finally {
      process.destroyForcibly();
    }
  }

  /** It is made at the first call, and kept in the folder. */
  public String password() {
    Path file = folder.resolve("password");
    try {
      if (!Files.exists(file)) {
        byte[] random = new byte[16];
        new SecureRandom().nextBytes(random);
        FolderWrites.write(file, HexFormat.of().formatHex(random));
      }
      String password = Files.readString(file).strip();
      if (!password.matches("\\w+")) {
        throw new StackException(file + " must hold letters and digits; delete it for a new one.");
      }
      return password;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
