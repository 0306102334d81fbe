package dev.tally.scylla;

import com.datastax.oss.driver.api.core.AllNodesFailedException;
import dev.tally.settings.Settings;
import java.util.List;

/** No node of the store took the connection. Trying again later may help. */
public final class StoreUnreachable extends RuntimeException {
  StoreUnreachable(Settings.Store store, AllNodesFailedException cause) {
    super(
        "Cannot reach the store at %s, port %s: %s"
            .formatted(String.join(", ", store.hosts()), store.port(), firstError(cause)),
        cause);
  }

  private static String firstError(AllNodesFailedException failure) {
    Throwable error =
        failure.getAllErrors().values().stream().flatMap(List::stream).findFirst().orElse(failure);
    return String.valueOf(
        (error.getSuppressed().length > 0 ? error.getSuppressed()[0] : error).getMessage());
  }
}
