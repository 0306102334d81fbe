package dev.tally.service.http;

import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The names that are the service's own: those of loopback, and {@code http.allowedHosts}. */
final class HostNames {
  private static final Pattern PORT = Pattern.compile(":[0-9]+$");

  private final Set<String> listed;

  /** Nearly every request names the host that the one before it did. */
  private volatile String lastIncluded = "localhost";

  HostNames(List<String> allowed) {
    listed = allowed.stream().map(HostNames::plain).collect(Collectors.toUnmodifiableSet());
  }

  /** Takes a host with an optional port. It asks no name server, which a foreign page controls. */
  boolean include(String authority) {
    if (authority.equals(lastIncluded)) {
      return true;
    }
    boolean isOwn = isOwn(authority);
    if (isOwn) {
      lastIncluded = authority;
    }
    return isOwn;
  }

  private boolean isOwn(String authority) {
    String host = plain(PORT.matcher(authority).replaceFirst(""));
    InetAddress literal = NetUtil.createInetAddressFromIpAddressString(host);
    return listed.contains(host)
        || (literal == null
            ? host.equals("localhost") || host.endsWith(".localhost")
            : literal.isLoopbackAddress());
  }

  private static String plain(String host) {
    boolean bracketed = host.startsWith("[") && host.endsWith("]");
    return (bracketed ? host.substring(1, host.length() - 1) : host).toLowerCase(Locale.ROOT);
  }
}
