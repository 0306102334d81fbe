package dev.tally.it;

import org.junit.platform.suite.api.ExcludeClassNamePatterns;
import org.junit.platform.suite.api.ExcludePackages;
import org.junit.platform.suite.api.ExcludeTags;
import org.junit.platform.suite.api.IncludeClassNamePatterns;
import org.junit.platform.suite.api.SelectPackages;
import org.junit.platform.suite.api.Suite;

/**
 * Every integration test that is in no other lane. Most run a part of Tally in this JVM, on {@link
 * Servers}. The cluster and upgrade tests take minutes each, and run only when {@code -Dit.test}
 * names them.
 */
@Suite
@SelectPackages("dev.tally.it")
@IncludeClassNamePatterns(".*IT")
@ExcludeClassNamePatterns({".*ClusterIT", ".*UpgradeIT", ConfigLane.CLASSES})
@ExcludePackages("dev.tally.it.browser")
@ExcludeTags(Stack.TAG)
class ServersLane {}
