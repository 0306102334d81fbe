package dev.tally.portal;

import dev.tally.http.Api;
import dev.tally.http.Route;
import dev.tally.settings.Settings;
import java.util.List;

/** The portal's pages. */
public final class Pages implements Api {
  public Pages(Settings.Http http) {}

  @Override
  public List<Route> routes() {
    return List.of();
  }
}
