package dev.tally.it;

import org.junit.platform.suite.api.IncludeClassNamePatterns;
import org.junit.platform.suite.api.IncludeTags;
import org.junit.platform.suite.api.SelectPackages;
import org.junit.platform.suite.api.Suite;

/**
 * The tests of {@link Stack#shared}, which carry {@link Stack#TAG}.
 *
 * <p>Any order passes, but a start of the stack costs more than most tests do. So those that start
 * it anyway go first, and each hands it on running. Those that leave many events go last, where no
 * backfill has to read them.
 */
@Suite
@SelectPackages("dev.tally.it")
@IncludeClassNamePatterns(".*IT")
@IncludeTags(Stack.TAG)
class WholeStackLane {}
