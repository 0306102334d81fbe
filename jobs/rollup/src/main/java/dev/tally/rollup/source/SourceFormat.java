package dev.tally.rollup.source;

import dev.tally.json.StoredFormat;
import dev.tally.rollup.serde.Codec;
import dev.tally.rollup.source.PartitionSplit.Replay;
import dev.tally.store.SourcePartition;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;

/** The source's state in savepoints. */
final class SourceFormat {
  private static final int VERSION = 1;

  static final SimpleVersionedSerializer<PartitionSplit> CURSOR =
      new Versioned<>(new CursorCodec());
  static final SimpleVersionedSerializer<EnumeratorState> DISCOVERED =
      new Versioned<>(new DiscoveredCodec());

  private SourceFormat() {}

  private record Versioned<T>(Codec<T> codec) implements SimpleVersionedSerializer<T> {
    @Override
    public int getVersion() {
      return VERSION;
    }

    @Override
    public byte[] serialize(T value) throws IOException {
      DataOutputSerializer out = new DataOutputSerializer(256);
      codec.write(value, out);
      return out.getCopyOfBuffer();
    }

    @Override
    public T deserialize(int version, byte[] bytes) throws IOException {
      StoredFormat.check("The source's state", version, VERSION);
      return codec.read(new DataInputDeserializer(bytes));
    }
  }

  private record PartitionCodec() implements Codec<SourcePartition> {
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

  private record CursorCodec() implements Codec<PartitionSplit> {
    @Override
    public void write(PartitionSplit cursor, DataOutput out) throws IOException {
      new PartitionCodec().write(cursor.partition(), out);
      out.writeLong(cursor.next());
      out.writeInt(cursor.recoveredThroughId());
      out.writeInt(cursor.liveFrom().size());
      for (Map.Entry<Integer, Long> live : cursor.liveFrom().entrySet()) {
        out.writeInt(live.getKey());
        out.writeLong(live.getValue());
      }
      out.writeInt(cursor.replays().size());
      for (Map.Entry<Integer, Replay> replay : cursor.replays().entrySet()) {
        out.writeInt(replay.getKey());
        out.writeLong(replay.getValue().start());
        out.writeLong(replay.getValue().next());
        out.writeLong(replay.getValue().end());
      }
    }

    @Override
    public PartitionSplit read(DataInput in) throws IOException {
      SourcePartition partition = new PartitionCodec().read(in);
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
      return new PartitionSplit(partition, next, recoveredThroughId, liveFrom, replays);
    }
  }

  private record DiscoveredCodec() implements Codec<EnumeratorState> {
    @Override
    public void write(EnumeratorState state, DataOutput out) throws IOException {
      out.writeBoolean(state.started());
      new PartitionCodec().writeAll(state.known(), out);
      new CursorCodec().writeAll(state.unassigned(), out);
    }

    @Override
    public EnumeratorState read(DataInput in) throws IOException {
      return new EnumeratorState(
          in.readBoolean(),
          Set.copyOf(new PartitionCodec().readAll(in)),
          new CursorCodec().readAll(in));
    }
  }
}
