package dev.tally.rollup.serde;

import dev.tally.commit.Partial;
import dev.tally.commit.state.Codec;
import dev.tally.commit.state.PartialCodec;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.Serializable;
import org.apache.flink.api.common.serialization.SerializerConfig;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.api.java.typeutils.GenericTypeInfo;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.jspecify.annotations.Nullable;

/**
 * Presents a serializable {@link Codec} to Flink as a stream's type. Every record has one consumer
 * and is given up by its sender, so it is never copied. Checkpoints are aligned, so none is stored.
 */
public final class CodecType<T> extends GenericTypeInfo<T> {
  public static final TypeInformation<Partial> PARTIAL =
      new CodecType<>(Partial.class, PartialCodec.INSTANCE);

  private final Codec<T> codec;

  public CodecType(Class<T> type, Codec<T> codec) {
    super(type);
    this.codec = codec;
  }

  /** For what passes only between operators of one task. */
  public static <T> TypeInformation<T> chained(Class<T> type) {
    return new CodecType<>(type, new Chained<>());
  }

  @Override
  public TypeSerializer<T> createSerializer(SerializerConfig config) {
    return new Serializer<>(codec);
  }

  private record Chained<T>() implements Codec<T>, Serializable {
    private static final String UNCHAINED = "The decoder must be chained to its neighbours";

    @Override
    public void write(T value, DataOutput out) throws IOException {
      throw new IOException(UNCHAINED);
    }

    @Override
    public T read(DataInput in) throws IOException {
      throw new IOException(UNCHAINED);
    }
  }

  private static final class Serializer<T> extends TypeSerializer<T> {
    private final Codec<T> codec;

    Serializer(Codec<T> codec) {
      this.codec = codec;
    }

    @Override
    public void serialize(T record, DataOutputView out) throws IOException {
      codec.write(record, out);
    }

    @Override
    public T deserialize(DataInputView in) throws IOException {
      return codec.read(in);
    }

    @Override
    public T deserialize(T reuse, DataInputView in) throws IOException {
      return codec.read(in);
    }

    @Override
    public T copy(T from) {
      return from;
    }

    @Override
    public T copy(T from, T reuse) {
      return from;
    }

    @Override
    public void copy(DataInputView in, DataOutputView out) throws IOException {
      codec.write(codec.read(in), out);
    }

    @Override
    public boolean isImmutableType() {
      return true;
    }

    @Override
    public TypeSerializer<T> duplicate() {
      return this;
    }

    @Override
    public @Nullable T createInstance() {
      return null;
    }

    @Override
    public int getLength() {
      return -1;
    }

    @Override
    public TypeSerializerSnapshot<T> snapshotConfiguration() {
      throw new UnsupportedOperationException("This type is not for state");
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Serializer<?> same && codec.equals(same.codec);
    }

    @Override
    public int hashCode() {
      return codec.hashCode();
    }
  }
}
