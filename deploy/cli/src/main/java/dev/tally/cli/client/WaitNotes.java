package dev.tally.cli.client;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;

/** Tells the user why the job has not yet done what a command waits for, whenever that changes. */
final class WaitNotes {
  private final ServiceClient client;
  private final ServiceOptions service;
  private final String what;
  private String told = "";

  /** {@code what} goes after "Waiting for". */
  WaitNotes(ServiceClient client, ServiceOptions service, String what) {
    this.client = client;
    this.service = service;
    this.what = what;
  }

  void tell() throws InterruptedException {
    String why = why();
    if (!why.equals(told)) {
      told = why;
      service.note("Waiting for " + what + ". " + why);
    }
  }

  private String why() throws InterruptedException {
    JsonNode status;
    try {
      status = client.get("/v1/status");
    } catch (IOException e) {
      return "The job's status is unknown: " + e.getMessage();
    }
    String state = "The job is " + status.path("state").asText();
    if (status.hasNonNull("reason")) {
      return state + ": " + status.get("reason").asText();
    }
    long lag = status.path("lag").asLong();
    return lag > 0
        ? state + ", and its lag is " + lag + "."
        : state + ". If this lasts, check that the config job runs too.";
  }
}
