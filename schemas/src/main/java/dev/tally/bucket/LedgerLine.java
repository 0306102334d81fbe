package dev.tally.bucket;

import dev.tally.json.Decimals;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What one event, or one correction of it, added to a key of an itemized counter.
 *
 * @param time the Unix second at which it counts
 * @param eventTime the event's own, which is earlier if it was carried out of a closed period
 * @param identity the event's source and id as {@code EventIds} joins them, or null without an id
 */
public record LedgerLine(
    long time, long eventTime, Kind kind, @Nullable String identity, BigDecimal value) {
  private static final int HEAP_BYTES = 130;

  public enum Kind {
    EVENT,
    VOID,
    AMEND;

    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** By the number that is stored for each. A new one goes last. */
  private static final List<Kind> KINDS = List.of(Kind.EVENT, Kind.VOID, Kind.AMEND);

  private static final int KIND_BITS = 0x0F;
  private static final int CARRIED = 0x10;
  private static final int HAS_ID = 0x20;

  /** The same line, of another event. */
  public LedgerLine of(@Nullable String otherIdentity) {
    return new LedgerLine(time, eventTime, kind, otherIdentity, value);
  }

  /** Roughly the heap that this takes, in bytes. */
  public int heapBytes() {
    return HEAP_BYTES + (identity == null ? 0 : 2 * identity.length());
  }

  /** Writes all but the time, which lines share. Savepoints and the store both hold these bytes. */
  public void writeTo(DataOutput out) throws IOException {
    out.writeByte(
        KINDS.indexOf(kind) | (eventTime == time ? 0 : CARRIED) | (identity == null ? 0 : HAS_ID));
    if (eventTime != time) {
      out.writeLong(eventTime);
    }
    if (identity != null) {
      out.writeUTF(identity);
    }
    Decimals.write(value, out);
  }

  public static LedgerLine read(long time, DataInput in) throws IOException {
    int flags = in.readByte();
    return new LedgerLine(
        time,
        (flags & CARRIED) == 0 ? time : in.readLong(),
        KINDS.get(flags & KIND_BITS),
        (flags & HAS_ID) == 0 ? null : in.readUTF(),
        Decimals.read(in));
  }
}
