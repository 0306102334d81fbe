package dev.tally.bucket;

import dev.tally.counter.Counter;
import java.math.BigDecimal;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What one event gives one counter.
 *
 * @param member the value as a key part, for {@code distinct} alone; {@code value} is then 1
 */
public record Increment(
    Counter counter, String key, Instant time, BigDecimal value, @Nullable String member) {}
