package dev.waybill.postgresql.copy;

import dev.waybill.api.target.WriteAccount;
import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.connect.Sql;
import java.sql.SQLException;
import java.util.List;

/**
 * Tests rows on their way into a stage against rules that the stage cannot have as constraints. The
 * rows of each COPY wait in a temporary table, while their batches can still name a refused one.
 *
 * @param name the temporary table's
 * @param definitions its columns and constraints, which are the stage's
 * @param stage where the rows go that break no rule
 */
public record RowScreen(String name, String definitions, List<Rule> rules, String stage) {
  /** A column of the temporary table that rises in the order of its rows, from 1. */
  public static final String NUMBER = "_waybill_number";

  private static final String BROKEN = "_waybill_broken";

  /**
   * One thing that a row must not do. Rules are applied in order, to the rows that are left.
   *
   * @param offenders a query for the {@link #NUMBER} of each row that does it
   * @param column as {@link WriteAccount#reject} takes it, and the reason likewise
   */
  public record Rule(String offenders, int column, String reason) {}

  /** The rows of a screen of this name that have broken no rule so far, to write after FROM. */
  public static String remaining(String name) {
    return "(SELECT * FROM %s WHERE %s IS NULL)".formatted(Sql.temporary(name), BROKEN);
  }

  /** Makes the temporary table ready for a COPY. */
  void clear(PgSession session) throws SQLException {
    session.execute(
        "CREATE TABLE IF NOT EXISTS %s (%s, %s bigint GENERATED ALWAYS AS IDENTITY, %s integer) ON COMMIT DROP; TRUNCATE %1$s"
            .formatted(Sql.temporary(name), definitions, NUMBER, BROKEN));
  }

  /** The rows that break a rule, in order. Their lines count the rows of the temporary table. */
  List<RowError> refusals(PgSession session) throws SQLException {
    long broken = markOffenders(session);
    if (broken == 0) {
      return List.of();
    }
    // A row that is set aside no longer frees its unique value for another.
    while (broken > 0) {
      broken = markOffenders(session);
    }
    // A COPY that was rolled back has left a gap in the numbers.
    return session.query(
        "SELECT * FROM (SELECT row_number() OVER (ORDER BY %s), %s FROM %s) AS lines WHERE %2$s IS NOT NULL ORDER BY 1"
            .formatted(NUMBER, BROKEN, Sql.temporary(name)),
        row -> {
          Rule rule = rules.get(row.getInt(2));
          return new RowError(row.getLong(1), rule.column(), rule.reason());
        });
  }

  private long markOffenders(PgSession session) throws SQLException {
    long broken = 0;
    for (int i = 0; i < rules.size(); i++) {
      broken +=
          session.execute(
              "UPDATE %s SET %s = %s WHERE %s IN (%s)"
                  .formatted(Sql.temporary(name), BROKEN, i, NUMBER, rules.get(i).offenders()));
    }
    return broken;
  }

  /** Adds the other rows to the stage, and returns their number. */
  long pass(PgSession session, List<String> columns) throws SQLException {
    return session.execute(
        "INSERT INTO %s (%s) SELECT %2$s FROM %s AS passed"
            .formatted(stage, Sql.names(columns), remaining(name)));
  }
}
