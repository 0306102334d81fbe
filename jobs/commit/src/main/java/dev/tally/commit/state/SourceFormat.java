package dev.tally.commit.state;

import dev.tally.commit.PartitionCursor;
import dev.tally.commit.PartitionCursor.Replay;
import dev.tally.json.StoredFormat;
import dev.tally.store.SourcePartition;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** The source's state in savepoints. Flink stores the version beside the bytes. */
public final class SourceFormat {
  public static final int VERSION = 1;

  private SourceFormat() {}

  public static byte[] write(PartitionCursor cursor) throws IOException {
    return new CursorV1().toBytes(cursor);
  }

  public static byte[] write(EnumeratorState state) throws IOException {
    return new EnumeratorV1().toBytes(state);
  }

  public static PartitionCursor readCursor(int version, byte[] bytes) throws IOException {
    return switch (version) {
      case 1 -> new CursorV1().read(Codec.input(bytes));
      default -> throw StoredFormat.unknown("The source's state", version, VERSION);
    };
  }

  public static EnumeratorState readEnumerator(int version, byte[] bytes) throws IOException {
    return switch (version) {
      case 1 -> new EnumeratorV1().read(Codec.input(bytes));
      default -> throw StoredFormat.unknown("The source's state", version, VERSION);
    };
  }

  private record PartitionV1() implements Codec<SourcePartition> {
    @Override
    public void write(SourcePartition partition, DataOutput out) throws IOException {
      out.writeUTF(partition.topic());
      out.writeUTF(partition.topicId());
      out.writeInt(partition.index());
    }

    @Override
    public SourcePartition read(DataInput in) throws IOException {
      return new SourcePartition(in.readUTF(), in.readUTF(), in.readInt());
    }
  }

  private record CursorV1() implements Codec<PartitionCursor> {
    @Override
    public void write(PartitionCursor cursor, DataOutput out) throws IOException {
      new PartitionV1().write(cursor.partition(), out);
      out.writeLong(cursor.nextOffset());
      out.writeInt(cursor.recoveredThroughId());
      out.writeInt(cursor.liveFromOffsets().size());
      for (Map.Entry<Integer, Long> live : cursor.liveFromOffsets().entrySet()) {
        out.writeInt(live.getKey());
        out.writeLong(live.getValue());
      }
      out.writeInt(cursor.replays().size());
      for (Map.Entry<Integer, Replay> replay : cursor.replays().entrySet()) {
        out.writeInt(replay.getKey());
        out.writeLong(replay.getValue().startOffset());
        out.writeLong(replay.getValue().nextOffset());
        out.writeLong(replay.getValue().endOffset());
      }
    }

    @Override
    public PartitionCursor read(DataInput in) throws IOException {
      SourcePartition partition = new PartitionV1().read(in);
      long next = in.readLong();
      int recoveredThroughId = in.readInt();
      Map<Integer, Long> liveFrom = new HashMap<>();
      for (int left = in.readInt(); left > 0; left--) {
        liveFrom.put(in.readInt(), in.readLong());
      }
      Map<Integer, Replay> replays = new HashMap<>();
      for (int left = in.readInt(); left > 0; left--) {
        replays.put(in.readInt(), new Replay(in.readLong(), in.readLong(), in.readLong()));
      }
      return new PartitionCursor(partition, next, recoveredThroughId, liveFrom, replays);
    }
  }

  private record EnumeratorV1() implements Codec<EnumeratorState> {
    @Override
    public void write(EnumeratorState state, DataOutput out) throws IOException {
      out.writeBoolean(state.started());
      new PartitionV1().writeAll(state.known(), out);
      new CursorV1().writeAll(state.unassigned(), out);
    }

    @Override
    public EnumeratorState read(DataInput in) throws IOException {
      return new EnumeratorState(
          in.readBoolean(), Set.copyOf(new PartitionV1().readAll(in)), new CursorV1().readAll(in));
    }
  }
}
