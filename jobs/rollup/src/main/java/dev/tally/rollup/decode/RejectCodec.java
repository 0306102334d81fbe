package dev.tally.rollup.decode;

import dev.tally.commit.state.Codec;
import dev.tally.kafka.RejectedEvent;
import dev.tally.record.RecordContent;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** A reject as bytes, between tasks. No savepoint holds them. */
enum RejectCodec implements Codec<RejectedEvent> {
  INSTANCE;

  @Override
  public void write(RejectedEvent reject, DataOutput out) throws IOException {
    out.writeUTF(reject.code());
    Codec.writeText(reject.message(), out);
    out.writeUTF(reject.origin());
    String counter = reject.counter();
    out.writeBoolean(counter != null);
    if (counter != null) {
      out.writeUTF(counter);
    }
    Codec.writeBytes(reject.content().pack(), out);
    out.writeBoolean(reject.truncated());
  }

  @Override
  public RejectedEvent read(DataInput in) throws IOException {
    return new RejectedEvent(
        in.readUTF(),
        Codec.readText(in),
        in.readUTF(),
        in.readBoolean() ? in.readUTF() : null,
        RecordContent.unpack(Codec.readBytes(in)),
        in.readBoolean());
  }
}
