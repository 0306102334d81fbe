package dev.tally.json;

/** Every stored format starts at version 1, and a release reads all versions up to its own. */
public final class StoredFormat {
  private StoredFormat() {}

  public static void check(String what, int found, int newest) {
    if (found < 1 || found > newest) {
      throw unknown(what, found, newest);
    }
  }

  public static IllegalStateException unknown(String what, int found, int newest) {
    return new IllegalStateException(
        ("%s has format version %s, and this release of Tally reads up to version %s."
                + " Use the release that wrote it, or a later one.")
            .formatted(what, found, newest));
  }
}
