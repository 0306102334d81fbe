package dev.tally.mysql;

import dev.tally.settings.Settings;
import java.sql.SQLException;

/** MySQL did not do what was asked. The message names the cause and the remedy, and no secret. */
public final class MySqlUnavailable extends RuntimeException {
  static final int UNKNOWN_COLUMN = 1054;

  public MySqlUnavailable(Settings.MySql mysql, String problem) {
    super(describe(mysql, problem));
  }

  public MySqlUnavailable(Settings.MySql mysql, SQLException cause) {
    super(describe(mysql, problem(mysql, cause)), cause);
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }

  private static String describe(Settings.MySql mysql, String problem) {
    return "MySQL at " + mysql.host() + ":" + mysql.port() + " " + problem;
  }

  private static String problem(Settings.MySql mysql, SQLException e) {
    // The pool wraps the failure of its last attempt to connect.
    if (e.getCause() instanceof SQLException inner) {
      return problem(mysql, inner);
    }
    String state = e.getSQLState();
    return switch (e.getErrorCode()) {
      case 1045 -> "refused the account. Check mysql.user and mysql.password.";
      case 1049 -> "has no database " + mysql.database() + ". Run `tally migrate`.";
      case UNKNOWN_COLUMN -> "lacks a column that this release needs. Run `tally migrate`.";
      case 1146 ->
          String.valueOf(e.getMessage()).contains(".counters'")
              ? "has no counters table. Run `tally migrate`."
              : "lacks a table that this release needs. Run `tally migrate`.";
      case 1205, 1213 -> "has the counters locked by another session. Commit or end that session.";
      default ->
          state == null || state.startsWith("08")
              ? "does not answer."
              : "refused the request: " + e.getMessage();
    };
  }
}
