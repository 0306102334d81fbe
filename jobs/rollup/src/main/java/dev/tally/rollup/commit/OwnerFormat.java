package dev.tally.rollup.commit;

import dev.tally.commit.BatchSeal;
import dev.tally.commit.OwnerState;
import dev.tally.commit.Partial;
import dev.tally.commit.RunHistory;
import dev.tally.commit.SealedBatch;
import dev.tally.json.StoredFormat;
import dev.tally.rollup.serde.Codec;
import dev.tally.rollup.serde.PartialCodec;
import dev.tally.store.InputPosition;
import dev.tally.store.KeyGroups;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.jspecify.annotations.Nullable;

/**
 * An owner's state in savepoints, in two parts. The job-wide part (history, position and seals)
 * goes to every owner on restore. Each key group has its partials, each marked with the epoch of
 * its batch, and goes to its one new owner.
 */
public final class OwnerFormat {
  private static final int VERSION = 1;

  /** In place of an epoch: the partial is in no batch, or the key group has no more partials. */
  private static final long OPEN = 0;

  private static final long END = -1;

  private OwnerFormat() {}

  static byte[] jobWide(OwnerState state) throws IOException {
    DataOutputSerializer out = new DataOutputSerializer(1_024);
    out.writeByte(VERSION);
    out.writeLong(state.history().written());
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
    return out.getCopyOfBuffer();
  }

  /** Encodes the key groups of one checkpoint after another. A sealed batch is encoded once. */
  static final class Writer {
    private List<BatchSeal> seals = List.of();
    private Map<Integer, DataOutputSerializer> sealed = Map.of();
    private Map<Integer, DataOutputSerializer> open = Map.of();

    void take(OwnerState state) throws IOException {
      List<BatchSeal> current = state.sealed().stream().map(SealedBatch::seal).toList();
      if (!current.equals(seals)) {
        seals = current;
        sealed = new HashMap<>();
        for (SealedBatch batch : state.sealed()) {
          encode(batch.partials(), batch.seal().epoch(), sealed);
        }
      }
      open = new HashMap<>();
      encode(state.open(), OPEN, open);
    }

    void writeGroup(int group, OutputStream out) throws IOException {
      out.write(VERSION);
      copy(sealed.get(group), out);
      copy(open.get(group), out);
      DataOutputSerializer end = new DataOutputSerializer(Long.BYTES);
      end.writeLong(END);
      copy(end, out);
    }

    private static void encode(
        Collection<Partial> partials, long epoch, Map<Integer, DataOutputSerializer> groups)
        throws IOException {
      for (Partial partial : partials) {
        int group =
            KeyGroupRangeAssignment.assignToKeyGroup(partial.window().key(), KeyGroups.COUNT);
        DataOutput out = groups.computeIfAbsent(group, unused -> new DataOutputSerializer(256));
        out.writeLong(epoch);
        PartialCodec.INSTANCE.write(partial, out);
      }
    }

    private static void copy(@Nullable DataOutputSerializer bytes, OutputStream out)
        throws IOException {
      if (bytes != null) {
        out.write(bytes.getSharedBuffer(), 0, bytes.length());
      }
    }
  }

  /** Puts a new owner's state together from the parts of any number of old ones. */
  static final class Reader {
    private final Map<Long, BatchSeal> seals = new HashMap<>();
    private final Map<Long, List<Partial>> partials = new HashMap<>();
    private RunHistory history = new RunHistory(Map.of(), 0);
    private @Nullable InputPosition position;

    void readJobWide(byte[] bytes) throws IOException {
      DataInput in = new DataInputDeserializer(bytes);
      StoredFormat.check("The commit state", in.readByte(), VERSION);
      long written = in.readLong();
      Map<UUID, Long> runs = new HashMap<>();
      for (int left = in.readInt(); left > 0; left--) {
        runs.put(readRun(in), in.readLong());
      }
      history = history.union(new RunHistory(runs, written));
      InputPosition read = InputPosition.fromJson(Codec.readText(in));
      position = position == null ? read : position.covering(read);
      for (int left = in.readInt(); left > 0; left--) {
        BatchSeal seal =
            new BatchSeal(in.readLong(), readRun(in), InputPosition.fromJson(Codec.readText(in)));
        // Owners that missed different barriers can give one epoch to two positions.
        seals.merge(
            seal.epoch(),
            seal,
            (a, b) -> new BatchSeal(a.epoch(), a.run(), a.position().covering(b.position())));
      }
    }

    void readGroup(InputStream group) throws IOException {
      DataInput in = new DataInputStream(group);
      StoredFormat.check("The window state", in.readByte(), VERSION);
      for (long epoch = in.readLong(); epoch != END; epoch = in.readLong()) {
        partials
            .computeIfAbsent(epoch, unused -> new ArrayList<>())
            .add(PartialCodec.INSTANCE.read(in));
      }
    }

    /** Null if there was no state. */
    @Nullable OwnerState state() throws IOException {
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
