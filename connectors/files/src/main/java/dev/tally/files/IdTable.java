package dev.tally.files;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.HashMap;
import java.util.Map;
import org.apache.commons.io.IOUtils;

/**
 * Brings the rows of each id together, in bounded memory. It holds the first ids that it meets. The
 * marks of all others go to temporary files by their hash, and each file then gets a table of its
 * own. So all marks of one id meet in one table, in the order of their rows.
 */
final class IdTable implements Closeable {
  /** An id that is held takes about 140 bytes. */
  static final int HELD_IDS = 100_000;

  private static final int SPILL_BITS = 6;

  private final IdFindings findings;
  private final int capacity;
  private final IdSpill.Disk disk;
  private final int depth;
  private final Map<IdMark.IdHash, IdMark> held = new HashMap<>();
  private final Map<Integer, IdSpill> spills = new HashMap<>();

  IdTable(IdFindings findings, int capacity, IdSpill.Disk disk) {
    this(findings, capacity, disk, 0);
  }

  private IdTable(IdFindings findings, int capacity, IdSpill.Disk disk, int depth) {
    this.findings = findings;
    this.capacity = capacity;
    this.disk = disk;
    this.depth = depth;
  }

  void add(IdMark mark) throws IOException {
    try {
      take(mark);
    } catch (IOException e) {
      throw noRoom(e);
    }
  }

  /** After this the findings are whole. */
  void finish() throws IOException {
    try {
      drain();
    } catch (IOException e) {
      throw noRoom(e);
    }
  }

  @Override
  public void close() throws IOException {
    IOUtils.close(spills.values().toArray(Closeable[]::new));
  }

  private void take(IdMark mark) throws IOException {
    IdMark earlier = held.get(mark.id());
    if (earlier != null) {
      findings.compare(earlier, mark);
      // The first event stands, and the last correction.
      if (mark.role() == IdMark.Role.CORRECTION) {
        held.put(earlier.id(), mark);
      }
    } else if (held.size() < capacity) {
      held.put(mark.id(), mark);
    } else {
      spillOf(mark).add(mark);
    }
  }

  private IdSpill spillOf(IdMark mark) throws IOException {
    int part =
        (int) Long.rotateRight(mark.id().high(), depth * SPILL_BITS) & ((1 << SPILL_BITS) - 1);
    IdSpill spill = spills.get(part);
    if (spill == null) {
      spill = new IdSpill(disk);
      spills.put(part, spill);
    }
    return spill;
  }

  private void drain() throws IOException {
    held.clear();
    for (IdSpill spill : spills.values()) {
      try (spill;
          IdTable table = new IdTable(findings, capacity, disk, depth + 1)) {
        spill.rewind();
        for (IdMark mark = spill.next(); mark != null; mark = spill.next()) {
          table.take(mark);
        }
        table.drain();
      }
    }
  }

  private static BadFile noRoom(IOException e) {
    String cause =
        e instanceof NoSuchFileException
            ? "There is no such folder"
            : e instanceof AccessDeniedException ? "Permission denied" : e.getMessage();
    return new BadFile(
        "Comparing the rows needs about %s bytes for each row in %s, and failed there: %s. Make room, or name another folder with JAVA_OPTS=-Djava.io.tmpdir=FOLDER."
            .formatted(IdMark.BYTES, System.getProperty("java.io.tmpdir"), cause),
        e);
  }
}
