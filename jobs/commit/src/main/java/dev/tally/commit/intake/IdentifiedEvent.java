package dev.tally.commit.intake;

import dev.tally.commit.Partial;
import java.util.List;

/**
 * An event that has an id, on its way to dedupe. Each counter has its part in one of the lists.
 *
 * @param partials one for each increment that counts if the id is new, in their order
 */
public record IdentifiedEvent(
    String identity, List<Partial> partials, List<Claim> claims, Circumstances circumstances) {
  public IdentifiedEvent(String identity, List<Partial> partials) {
    this(identity, partials, List.of(), Circumstances.NONE);
  }
}
