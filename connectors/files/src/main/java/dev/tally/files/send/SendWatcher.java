package dev.tally.files.send;

import dev.tally.files.RereadableInput;

/** Is told how a {@link FileSend} goes, on its caller's thread unless a method says otherwise. */
public interface SendWatcher {
  /** What was assumed or left out, in sentences for the user. */
  void note(String note);

  /** For each row of each reading. */
  void checking(RereadableInput input);

  /** For each event of a dry run, before the next is read. */
  void trying(byte[] event, RereadableInput from, boolean repeat);

  /** For each event that joins a batch. */
  void sending(RereadableInput from);

  /** For each batch that the service has taken, on the posting thread. */
  default void acknowledged(int events, long lastLine) {}

  /** All is sent, and the wait for the job begins. */
  void counting(Summary sent);
}
