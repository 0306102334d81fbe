package dev.tally.files;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

/** The files of one command, each read to its end, and with their ids compared across them all. */
public final class CheckedFiles {
  /** Takes the events to send, in their order. */
  public interface Sink {
    /** A repeat is the same as an earlier event and has its id, so the job drops it. */
    void accept(byte[] event, RereadableInput from, long line, boolean repeat)
        throws IOException, InterruptedException;
  }

  private final List<EventFile> files = new ArrayList<>();
  private final IdFindings findings = new IdFindings();

  private final List<String> unitNotes = new ArrayList<>();

  private CheckedFiles() {}

  /**
   * Throws {@link BadFile} if a file does, if units meet in a key, or if rows share an id and
   * differ and the first may not win.
   *
   * @param onRow is called as the readings go on
   */
  public static CheckedFiles check(
      List<RereadableInput> inputs,
      ReadOptions options,
      ReachedCounters counters,
      Instant now,
      Consumer<RereadableInput> onRow)
      throws IOException, InterruptedException {
    CheckedFiles checked = new CheckedFiles();
    for (RereadableInput input : inputs) {
      checked.files.add(EventFile.check(input, options, now, () -> onRow.accept(input)));
    }
    checked.unitNotes.addAll(MixedUnits.check(checked.files, options, onRow));
    checked.compareIds(counters, onRow);
    IdFindings.Conflict conflict = checked.findings.firstConflict();
    if (conflict != null && !options.firstWins()) {
      throw new IdConflict(checked.row(conflict.firstRow()), checked.row(conflict.laterRow()))
          .refusal(checked.findings.differing(), options.idField());
    }
    return checked;
  }

  /** What was assumed or left out, in sentences for the user. */
  public List<String> notes() {
    List<String> notes = new ArrayList<>();
    files.forEach(file -> notes.addAll(file.notes()));
    notes.addAll(unitNotes);
    long again = findings.correctedAgain();
    if (again > 0) {
      notes.add(
          (again == 1 ? "1 row corrects" : again + " rows correct")
              + " an id that an earlier row corrects too, and only the last counts. If each should count, --id-field must name columns that are unique together.");
    }
    return notes;
  }

  /** How many {@link #forEach} gives. */
  public long events() {
    return files.stream().mapToLong(EventFile::events).sum() - dropped();
  }

  /** The rows that are left out as broken. */
  public long brokenRows() {
    return files.stream().mapToLong(EventFile::brokenRows).sum();
  }

  /** The rows that are the same as an earlier one, and have its id. They are sent. */
  public long repeats() {
    return findings.repeats();
  }

  /** The rows that differ from the first with their id. They are not sent, so that it wins. */
  public long dropped() {
    return findings.differing();
  }

  /** Whether some row voids or amends an event. */
  public boolean corrects() {
    return files.stream().anyMatch(EventFile::corrects);
  }

  public void forEach(Sink sink) throws IOException, InterruptedException {
    AtomicInteger rows = new AtomicInteger();
    for (EventFile file : files) {
      file.forEach(
          (event, line) -> {
            int row = file.hasIds() ? rows.getAndIncrement() : -1;
            if (row < 0 || !findings.differs(row)) {
              sink.accept(event, file.input(), line, row >= 0 && findings.isRepeat(row));
            }
          });
    }
  }

  EventFile first() {
    return files.get(0);
  }

  /** It takes a reading of its own: in the first, a file's last row can still change the others. */
  private void compareIds(ReachedCounters counters, Consumer<RereadableInput> onRow)
      throws IOException, InterruptedException {
    if (withIds().stream().mapToLong(EventFile::events).sum() > Integer.MAX_VALUE) {
      throw new BadFile(
          "The ids of over 2 billion rows cannot be checked at once. Send them in parts.");
    }
    AtomicInteger rows = new AtomicInteger();
    try (IdTable table = new IdTable(findings, IdTable.HELD_IDS, IdSpill::temporaryFile)) {
      IdMarker marker = new IdMarker(counters, table);
      for (EventFile file : withIds()) {
        file.reread(
            file.events(),
            (event, line, serializer) -> {
              marker.mark(event, file.content(), rows.getAndIncrement());
              onRow.accept(file.input());
            });
      }
      table.finish();
    }
  }

  private IdConflict.Row row(int row) throws IOException, InterruptedException {
    Iterator<EventFile> next = withIds().iterator();
    EventFile file = next.next();
    long number = row + 1L;
    for (; number > file.events(); file = next.next()) {
      number -= file.events();
    }
    return lastOfFirst(number, file);
  }

  private static IdConflict.Row lastOfFirst(long events, EventFile file)
      throws IOException, InterruptedException {
    AtomicReference<IdConflict.Row> last = new AtomicReference<>();
    file.reread(
        events,
        (event, line, serializer) -> last.set(new IdConflict.Row(file, line, events, event)));
    return requireNonNull(last.get());
  }

  private List<EventFile> withIds() {
    return files.stream().filter(EventFile::hasIds).toList();
  }
}
