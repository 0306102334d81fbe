package dev.tally.stack;

/** Where the local stack runs. The bundled MariaDB sets the limit. */
public final class Platform {
  private Platform() {}

  public static void requireSupported() {
    requireSupported(System.getProperty("os.name"), System.getProperty("os.arch"));
  }

  static void requireSupported(String os, String architecture) {
    if (!os.equals("Linux") || !architecture.equals("amd64")) {
      throw new StackException(
          "The local stack needs Linux on x86-64, and this is " + os + " on " + architecture + ".");
    }
  }
}
