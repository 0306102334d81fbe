package dev.tally.service.http;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.counter.Catalog;
import dev.tally.json.InvalidInput;
import dev.tally.json.Json;
import java.util.Locale;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A refusal, sent as an RFC 9457 problem. The detail names the cause and is safe to show. */
public final class Problem extends RuntimeException {
  private static final Logger LOG = LoggerFactory.getLogger(Problem.class);

  /** The one place that maps codes to HTTP. The labels are permanent. */
  public enum Code {
    INVALID_REQUEST(400, "Bad Request"),
    UNAUTHENTICATED(401, "Unauthorized"),
    FORBIDDEN(403, "Forbidden"),
    UNKNOWN_COUNTER(404, "Not Found"),
    NOT_FOUND(404, "Not Found"),
    METHOD_NOT_ALLOWED(405, "Method Not Allowed"),
    CONFLICT(409, "Conflict"),
    PRECONDITION_FAILED(412, "Precondition Failed"),
    TOO_LARGE(413, "Content Too Large"),
    INTERNAL(500, "Internal Server Error"),
    OVERLOADED(503, "Service Unavailable"),
    UNAVAILABLE(503, "Service Unavailable");

    private final int status;
    private final String title;

    Code(int status, String title) {
      this.status = status;
      this.title = title;
    }

    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private final Code code;

  /** Made at its first use. Threads that race make equal ones. */
  private transient volatile @Nullable Reply reply;

  public Problem(Code code, String detail) {
    // No stack trace: an overloaded service may make one of these for each request.
    super(detail, null, false, false);
    this.code = code;
  }

  /** What a user is told of any failure. One that is no refusal is logged, and not described. */
  public static Problem of(Throwable failure) {
    Throwable cause = failure.getCause();
    if (failure instanceof CompletionException && cause != null) {
      return of(cause);
    }
    if (failure instanceof Problem problem) {
      return problem;
    }
    if (failure instanceof InvalidInput invalid) {
      return new Problem(Code.INVALID_REQUEST, invalid.getMessage());
    }
    LOG.error("A request failed", failure);
    return new Problem(Code.INTERNAL, "The request failed. The service's log has the cause.");
  }

  public static Problem noCounter(Catalog catalog, String name) {
    return unknownCounter(catalog, "There is no counter " + InvalidInput.quote(name) + ".");
  }

  /** A counter that is not understood may be the one meant, and "not found" would be false. */
  public static Problem unknownCounter(Catalog catalog, String detail) {
    String notUnderstood = catalog.notUnderstood();
    return notUnderstood == null
        ? new Problem(Code.UNKNOWN_COUNTER, detail)
        : new Problem(Code.UNAVAILABLE, notUnderstood + " No other counter fits the request.");
  }

  public Code code() {
    return code;
  }

  /** Whether the same request may succeed a moment later. */
  public boolean isTemporary() {
    return code.status == 503;
  }

  /** Whether the request has certainly changed nothing. */
  public boolean hadNoEffect() {
    return code.status / 100 == 4 || code == Code.OVERLOADED;
  }

  public ObjectNode toJson() {
    return Json.object()
        .put("title", code.title)
        .put("status", code.status)
        .put("code", code.label())
        .put("detail", getMessage());
  }

  Reply toReply() {
    Reply known = reply;
    if (known == null) {
      known = newReply();
      reply = known;
    }
    return known;
  }

  private Reply newReply() {
    Reply plain = Reply.of(code.status, "application/problem+json", Json.bytes(toJson()));
    if (code == Code.UNAUTHENTICATED) {
      return plain.withHeader("WWW-Authenticate", "Bearer realm=\"tally\"");
    }
    return isTemporary() ? plain.withHeader("Retry-After", "1") : plain;
  }
}
