package dev.tally.it.browser;

import org.junit.platform.suite.api.IncludeClassNamePatterns;
import org.junit.platform.suite.api.SelectPackages;
import org.junit.platform.suite.api.Suite;

/**
 * The portal's tests, on a stack of their own. Its name sorts last, so it starts when the shortest
 * lane has ended, and uses the time in which the longest waits for outages to pass.
 */
@Suite
@SelectPackages("dev.tally.it.browser")
@IncludeClassNamePatterns(".*IT")
class BrowserLane {}
