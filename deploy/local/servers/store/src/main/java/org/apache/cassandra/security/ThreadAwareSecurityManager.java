package org.apache.cassandra.security;

/**
 * Stands before Cassandra's class of this name on the class path. The original installs a security
 * manager, which JDK 25 refuses. It only sandboxes user-defined functions, and those are off.
 */
public final class ThreadAwareSecurityManager {
  private ThreadAwareSecurityManager() {}

  public static void install() {}

  public static boolean isSecuredThread() {
    return false;
  }
}
