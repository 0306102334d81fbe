package dev.tally.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tally.settings.Settings;
import dev.tally.settings.Settings.Role;
import io.netty.util.NetUtil;
import io.vertx.core.MultiMap;
import java.net.InetAddress;
import java.security.MessageDigest;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Decides who may call a route. */
final class Access {
  private static final String BEARER = "Bearer ";

  private final Settings.Auth auth;

  /** Throws if the service would be open to the network without anyone having said so. */
  Access(Settings.Auth auth, InetAddress address) {
    this.auth = auth;
    if (trustsLoopback() && !address.isLoopbackAddress()) {
      throw new IllegalStateException(
          "Refusing to serve on %s without authentication. Set auth.tokens, or `auth: none` to let in everyone who can reach it."
              .formatted(address.getHostAddress()));
    }
  }

  void check(Route route, MultiMap headers) {
    if (route.isWrite() && isFromAnotherOrigin(headers)) {
      throw new Problem(Problem.Code.FORBIDDEN, "A write from another web origin is refused.");
    }
    Role needed = route.role();
    if (needed == null || auth.tokens().isEmpty()) {
      return;
    }
    Role held = role(headers.get("Authorization"));
    if (held != needed && held != Role.ADMIN) {
      throw new Problem(
          Problem.Code.FORBIDDEN,
          "This needs the role %s, and the token has the role %s."
              .formatted(label(needed), label(held)));
    }
  }

  private boolean trustsLoopback() {
    return auth.tokens().isEmpty() && !auth.none();
  }

  private Role role(@Nullable String authorization) {
    if (authorization == null
        || !authorization.regionMatches(true, 0, BEARER, 0, BEARER.length())) {
      throw new Problem(
          Problem.Code.UNAUTHENTICATED,
          "Send a token in the header Authorization: Bearer <token>.");
    }
    byte[] given = authorization.substring(BEARER.length()).strip().getBytes(ISO_8859_1);
    for (Settings.Token token : auth.tokens()) {
      // The time this takes depends only on the length of its first argument.
      if (MessageDigest.isEqual(given, token.token().reveal().getBytes(UTF_8))) {
        return token.role();
      }
    }
    throw new Problem(Problem.Code.UNAUTHENTICATED, "The bearer token is not known.");
  }

  /** Browsers set both headers and pages cannot. Other clients send neither. */
  private boolean isFromAnotherOrigin(MultiMap headers) {
    String origin = headers.get("Origin");
    String authority = origin == null ? null : origin.replaceFirst("^https?://", "");
    // A page can have its own name resolve to loopback, and then it looks like the same origin.
    if (authority != null && trustsLoopback() && !namesLoopback(authority)) {
      return true;
    }
    String site = headers.get("Sec-Fetch-Site");
    if (site != null) {
      return !site.equals("same-origin") && !site.equals("none");
    }
    return authority != null && !authority.equalsIgnoreCase(headers.get("Host"));
  }

  private static boolean namesLoopback(String authority) {
    String host = authority.replaceFirst(":[0-9]+$", "").toLowerCase(Locale.ROOT);
    InetAddress literal = NetUtil.createInetAddressFromIpAddressString(host);
    return literal == null
        ? host.equals("localhost") || host.endsWith(".localhost")
        : literal.isLoopbackAddress();
  }

  private static String label(Role role) {
    return role.name().toLowerCase(Locale.ROOT);
  }
}
