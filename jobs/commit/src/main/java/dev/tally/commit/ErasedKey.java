package dev.tally.commit;

/** A key that counts among those of an erasure. */
public record ErasedKey(long erasureId, int counterId, String key) {}
