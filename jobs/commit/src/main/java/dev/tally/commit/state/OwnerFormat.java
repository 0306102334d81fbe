package dev.tally.commit.state;

import dev.tally.commit.BatchSeal;
import dev.tally.commit.OwnerState;
import dev.tally.commit.Partial;
import dev.tally.commit.RunHistory;
import dev.tally.commit.SealedBatch;
import dev.tally.json.StoredFormat;
import dev.tally.store.InputPosition;
import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * An owner's state in savepoints, in two parts. The job-wide part (history, position and seals)
 * goes to every owner on restore. Each key group has its partials, each marked with the epoch of
 * its batch, and goes to its one new owner.
 */
public final class OwnerFormat {
  static final int VERSION = 1;

  /** In place of an epoch: the partial is in no batch, or the key group has no more partials. */
  private static final long OPEN = 0;

  private static final long END = -1;

  private OwnerFormat() {}

  public static byte[] jobWide(OwnerState state) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutput out = new DataOutputStream(bytes);
    out.writeByte(VERSION);
    out.writeLong(state.history().headEpoch());
    out.writeInt(state.history().lastEpochs().size());
    for (Map.Entry<UUID, Long> run : state.history().lastEpochs().entrySet()) {
      writeRun(run.getKey(), out);
      out.writeLong(run.getValue());
    }
    Codec.writeText(state.position().toJson(), out);
    out.writeInt(state.sealed().size());
    for (SealedBatch batch : state.sealed()) {
      out.writeLong(batch.seal().epoch());
      writeRun(batch.seal().run(), out);
      Codec.writeText(batch.seal().position().toJson(), out);
    }
    return bytes.toByteArray();
  }

  /**
   * Encodes the key groups of one checkpoint after another. A sealed batch is encoded once. Windows
   * that stay open keep their bytes too, and new partials follow them until they have doubled. So a
   * checkpoint costs what has come since the last, and a window may be in it more than once.
   */
  public static final class Writer {
    private static final long LEAST_ROOM_BYTES = 256 << 10;

    private final ToIntFunction<String> groupOfKey;
    private final Map<Integer, ByteArrayOutputStream> sealed = new HashMap<>();
    private final Map<Integer, ByteArrayOutputStream> open = new HashMap<>();
    private List<BatchSeal> seals = List.of();

    /** Once it is used up, {@code open} misses partials and must be encoded afresh. */
    private long roomBytes;

    public Writer(ToIntFunction<String> groupOfKey) {
      this.groupOfKey = groupOfKey;
    }

    /** Must see every partial that the owner is given, before the owner does. */
    public void add(Partial partial) throws IOException {
      if (roomBytes > 0) {
        roomBytes -= encode(partial, OPEN, open);
      }
    }

    public void take(OwnerState state) throws IOException {
      List<BatchSeal> current = state.sealed().stream().map(SealedBatch::seal).toList();
      if (!current.equals(seals)) {
        seals = current;
        sealed.clear();
        for (SealedBatch batch : state.sealed()) {
          encodeAll(batch.partials(), batch.seal().epoch(), sealed);
        }
        // What was open is now in the batch. Left in both, it would count twice after a restore.
        roomBytes = 0;
      }
      if (roomBytes <= 0) {
        open.clear();
        roomBytes = Math.max(LEAST_ROOM_BYTES, encodeAll(state.open(), OPEN, open));
      }
    }

    public void writeGroup(int group, OutputStream out) throws IOException {
      out.write(VERSION);
      for (Map<Integer, ByteArrayOutputStream> groups : List.of(sealed, open)) {
        ByteArrayOutputStream encoded = groups.get(group);
        if (encoded != null) {
          encoded.writeTo(out);
        }
      }
      new DataOutputStream(out).writeLong(END);
    }

    private long encodeAll(
        Collection<Partial> partials, long epoch, Map<Integer, ByteArrayOutputStream> groups)
        throws IOException {
      long bytes = 0;
      for (Partial partial : partials) {
        bytes += encode(partial, epoch, groups);
      }
      return bytes;
    }

    /** Gives the number of bytes. */
    private int encode(Partial partial, long epoch, Map<Integer, ByteArrayOutputStream> groups)
        throws IOException {
      int group = groupOfKey.applyAsInt(partial.window().key());
      DataOutputStream out =
          new DataOutputStream(
              groups.computeIfAbsent(group, unused -> new ByteArrayOutputStream()));
      out.writeLong(epoch);
      PartialCodec.INSTANCE.write(partial, out);
      return out.size();
    }
  }

  /** Puts a new owner's state together from the parts of any number of old ones. */
  public static final class Reader {
    private final Map<Long, BatchSeal> seals = new HashMap<>();
    private final Map<Long, List<Partial>> partials = new HashMap<>();
    private RunHistory history = new RunHistory(Map.of(), 0);
    private @Nullable InputPosition position;

    public void readJobWide(byte[] bytes) throws IOException {
      DataInput in = Codec.input(bytes);
      int version = in.readByte();
      switch (version) {
        case 1 -> readJobWideV1(in);
        default -> throw StoredFormat.unknown("The commit state", version, VERSION);
      }
    }

    public void readGroup(InputStream group) throws IOException {
      DataInput in = new DataInputStream(group);
      int version = in.readByte();
      switch (version) {
        case 1 -> readGroupV1(in);
        default -> throw StoredFormat.unknown("The window state", version, VERSION);
      }
    }

    private void readJobWideV1(DataInput in) throws IOException {
      long headEpoch = in.readLong();
      Map<UUID, Long> runs = new HashMap<>();
      for (int left = in.readInt(); left > 0; left--) {
        runs.put(readRun(in), in.readLong());
      }
      history = history.union(new RunHistory(runs, headEpoch));
      InputPosition read = InputPosition.fromJson(Codec.readText(in));
      position = position == null ? read : position.covering(read);
      for (int left = in.readInt(); left > 0; left--) {
        BatchSeal seal =
            new BatchSeal(in.readLong(), readRun(in), InputPosition.fromJson(Codec.readText(in)));
        // One owner misses an aborted barrier, and gives its epoch to the next. Their batches meet
        // here under one epoch, and the head must cover the input of both.
        seals.merge(
            seal.epoch(),
            seal,
            (a, b) -> new BatchSeal(a.epoch(), a.run(), a.position().covering(b.position())));
      }
    }

    private void readGroupV1(DataInput in) throws IOException {
      for (long epoch = in.readLong(); epoch != END; epoch = in.readLong()) {
        partials
            .computeIfAbsent(epoch, unused -> new ArrayList<>())
            .add(PartialCodec.INSTANCE.read(in));
      }
    }

    /** Null if there was no state. */
    public @Nullable OwnerState state() throws IOException {
      List<SealedBatch> sealed = new ArrayList<>();
      for (Map.Entry<Long, List<Partial>> batch : partials.entrySet()) {
        BatchSeal seal = seals.get(batch.getKey());
        if (seal != null) {
          sealed.add(new SealedBatch(seal, batch.getValue()));
        } else if (batch.getKey() != OPEN) {
          throw new IOException("The state has a batch without a seal, at epoch " + batch.getKey());
        }
      }
      return position == null
          ? null
          : new OwnerState(history, position, sealed, partials.getOrDefault(OPEN, List.of()));
    }
  }

  private static void writeRun(UUID run, DataOutput out) throws IOException {
    out.writeLong(run.getMostSignificantBits());
    out.writeLong(run.getLeastSignificantBits());
  }

  private static UUID readRun(DataInput in) throws IOException {
    return new UUID(in.readLong(), in.readLong());
  }
}
