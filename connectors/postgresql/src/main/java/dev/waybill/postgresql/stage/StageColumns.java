package dev.waybill.postgresql.stage;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.Write;
import dev.waybill.postgresql.catalog.ColumnRules;
import dev.waybill.postgresql.catalog.Constraints;
import dev.waybill.postgresql.catalog.PgTable;
import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.connect.Sql;
import dev.waybill.postgresql.copy.RowError;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The loaded columns of an existing table. A stage is defined like them, so that it refuses a row
 * while its line is known.
 *
 * @param loaded in the order of the plan
 * @param marksAbsent whether the staged rows end with a column that says which values they lack
 */
public record StageColumns(
    PgTable table, Map<String, ColumnRules> rules, List<String> loaded, boolean marksAbsent) {
  public static StageColumns of(PgSession session, PgTable table, TablePlan plan)
      throws SQLException {
    Map<String, ColumnRules> rules = new HashMap<>(ColumnRules.of(session, table));
    rules.replaceAll(
        (column, own) -> plan.request().allowsNullIn(column) ? own.allowingNull() : own);
    return new StageColumns(table, rules, plan.columnNames(), plan.marksAbsent());
  }

  public ColumnRules rulesOf(String column) {
    return rules.getOrDefault(column, ColumnRules.NONE);
  }

  /** A column's type in the stage, where that is not the table's; otherwise null. */
  public @Nullable String otherType(String column) {
    return marksAbsent ? rulesOf(column).nullableType() : null;
  }

  /** Whether the table's constraints judge the rows as they come. A trigger may yet mend a row. */
  boolean isConstrained() {
    return !table.has(PgTable.Trait.BEFORE_TRIGGERS);
  }

  /** A condition that a staged row lacks the value of one of these columns. It is never NULL. */
  String lacksAny(List<String> columns) {
    return !marksAbsent
        ? "false"
        : columns.stream()
            .map(
                column ->
                    "substr(%s, %s, 1) = '1'"
                        .formatted(Sql.name(Write.Merge.ABSENT), loaded.indexOf(column) + 1))
            .collect(joining(" OR ", "((", ") IS TRUE)"));
  }

  /** What stands between the parentheses of a stage's CREATE TABLE. */
  public String definitions(PgSession session) throws SQLException {
    List<String> definitions = new ArrayList<>();
    for (String column : loaded) {
      definitions.add(
          "%s %s%s%s"
              .formatted(
                  Sql.name(column),
                  requireNonNullElse(otherType(column), table.column(column).typeName()),
                  rulesOf(column).collation(),
                  isConstrained() && rulesOf(column).notNull() ? notNull(column) : ""));
    }
    if (marksAbsent) {
      definitions.add(Sql.name(Write.Merge.ABSENT) + " text");
    }
    if (isConstrained()) {
      for (Constraints.Check check : Constraints.checks(session, table)) {
        if (loaded.containsAll(check.columns())) {
          definitions.add(unlessAbsent(check.name(), check.columns(), check.condition()));
        }
      }
    }
    return String.join(", ", definitions);
  }

  private String notNull(String column) {
    return marksAbsent
        ? " "
            + unlessAbsent(
                RowError.notNullCheck(loaded.indexOf(column)),
                List.of(column),
                Sql.isNotNull(Sql.name(column)))
        : " NOT NULL";
  }

  private String unlessAbsent(String name, List<String> columns, String condition) {
    return "CONSTRAINT %s CHECK (%s OR (%s))"
        .formatted(Sql.name(name), lacksAny(columns), condition);
  }
}
