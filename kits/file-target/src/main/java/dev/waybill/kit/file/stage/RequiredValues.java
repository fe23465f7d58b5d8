package dev.waybill.kit.file.stage;

import static dev.waybill.sql.DuckDbSql.identifier;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.Write;
import dev.waybill.kit.file.table.TableUpdate;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.RowRule;
import dev.waybill.sql.SqlWriter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tells which rows of a merge lack a value that is NOT NULL, and have no stored row to take it
 * from, so that they can be set aside.
 */
final class RequiredValues {
  private static final String ROWS = "temp.main.waybill_judged";
  private static final String STORED_KEYS = "temp.main.waybill_stored_keys";
  private static final String IS_STORED = "_waybill_is_stored";

  private RequiredValues() {}

  /** As {@link SqlWriter#judge}. */
  static SqlWriter.@Nullable Judged judge(
      String query, TablePlan plan, Write.Merge merge, TableUpdate update, DuckDb connection) {
    List<String> required =
        new StagedFiles(plan, update.layout())
            .required().stream().filter(column -> !merge.key().contains(column)).toList();
    if (!merge.marksAbsent() || required.isEmpty() || plan.request().existing() == null) {
      return null;
    }
    connection.execute("CREATE TEMP TABLE %s AS %s".formatted(ROWS, query));
    String incomplete =
        required.stream()
            .map(column -> identifier(column) + " IS NULL")
            .collect(joining(" OR ", "(FROM " + ROWS + " WHERE ", ")"));
    if (connection.queryLong("SELECT count(*) FROM " + incomplete) == 0) {
      return new SqlWriter.Judged("FROM " + ROWS, List.of());
    }
    KeyLookup lookup = new KeyLookup(incomplete, merge.key(), update, connection);
    lookup.copyMatches(DuckDbSql.identifiers(merge.key()), "true", STORED_KEYS);
    return new SqlWriter.Judged(
        "SELECT *, EXISTS (FROM %s AS stored WHERE %s) AS %s FROM %s AS staged"
            .formatted(STORED_KEYS, lookup.sameKey(), IS_STORED, ROWS),
        required.stream().map(RequiredValues::givenOrStored).toList());
  }

  private static RowRule givenOrStored(String column) {
    return new RowRule(
        column,
        "(%s IS NOT NULL OR %s)".formatted(identifier(column), IS_STORED),
        RowRule.NULL_REFUSED);
  }
}
