package dev.waybill.postgresql.stage;

import static dev.waybill.postgresql.copy.RowScreen.NUMBER;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.Texts;
import dev.waybill.api.target.ExistingColumn.Filling;
import dev.waybill.kit.sql.dialect.TableWork;
import dev.waybill.postgresql.catalog.Constraints;
import dev.waybill.postgresql.catalog.Constraints.Check;
import dev.waybill.postgresql.catalog.Constraints.Reference;
import dev.waybill.postgresql.catalog.Constraints.Unique;
import dev.waybill.postgresql.catalog.PgTable;
import dev.waybill.postgresql.catalog.PgTable.Trait;
import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.connect.Sql;
import dev.waybill.postgresql.copy.RowError;
import dev.waybill.postgresql.copy.RowScreen;
import dev.waybill.postgresql.copy.RowScreen.Rule;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Builds the {@link RowScreen} with which {@code --rejects} finds the staged rows that their table
 * would refuse. A row that cannot be judged passes, and the table has the last word.
 */
public final class ScreenRules {
  private static final String LEAVE_OUT = ", or leave the row out with --where";

  private final StageColumns columns;
  private final PgTable table;
  private final TableWork work;
  private final String name;
  private final String remaining;
  private final List<Rule> rules = new ArrayList<>();
  private final List<Unique> uniques = new ArrayList<>();

  private ScreenRules(StageColumns columns, TableWork work) {
    this.columns = columns;
    this.work = work;
    table = columns.table();
    name = "_waybill_screen_" + table.oid();
    remaining = RowScreen.remaining(name);
  }

  /**
   * Reads the table's constraints.
   *
   * @param loaded the load's existing tables, this one included
   * @param parentsLoaded whether those of them that this one refers to will have their new rows
   * @return null if there is nothing to test, or no way to
   */
  public static @Nullable ScreenRules find(
      PgSession session,
      StageColumns columns,
      TableWork work,
      Collection<PgTable> loaded,
      boolean parentsLoaded)
      throws SQLException {
    if (!columns.isConstrained()
        || columns.table().has(Trait.VIEW, Trait.FOREIGN, Trait.RULES)
        || !session.isTrue("has_database_privilege(current_database(), 'TEMP')")) {
      return null;
    }
    ScreenRules found = new ScreenRules(columns, work);
    if (work.updatesRows()) {
      found.addChecksOnMergedRows(session);
    }
    found.addPartitions(session);
    found.addReferences(session, loaded, parentsLoaded);
    for (Unique unique : Constraints.unique(session, found.table)) {
      boolean keptByKey = work.updatesRows() && unique.plainColumns().containsAll(work.lookupKey());
      if (!keptByKey && columns.loaded().containsAll(unique.columns())) {
        found.uniques.add(unique);
      }
    }
    return found.rules.isEmpty() && found.uniques.isEmpty() ? null : found;
  }

  /** Indexes an empty stage, so that a row's values are quickly found among those before it. */
  public void index(PgSession session, String stage) throws SQLException {
    for (Unique unique : uniques) {
      session.execute(
          "CREATE INDEX ON %s (%s) WHERE %s"
              .formatted(stage, String.join(", ", unique.values()), unique.covers()));
    }
  }

  /** The screen in front of a stage. */
  public RowScreen screen(PgSession session, String stage) throws SQLException {
    List<Rule> all = new ArrayList<>(rules);
    if (!work.makesRoom()
        && session.isTrue("has_table_privilege(%s::oid, 'SELECT')".formatted(table.oid()))) {
      uniques.forEach(
          unique -> all.add(repeating(unique, "a row of the table", takenInTable(unique, stage))));
    }
    // A stage that an earlier release has kept has no index.
    if (session.isTrue(
        "EXISTS (SELECT FROM pg_index WHERE indrelid = %s::regclass)"
            .formatted(Sql.literal(stage)))) {
      uniques.forEach(
          unique -> all.add(repeating(unique, "an earlier row", takenInStage(unique, stage))));
    }
    uniques.forEach(unique -> all.add(repeating(unique, "an earlier row", takenInCopy(unique))));
    return new RowScreen(name, columns.definitions(session), List.copyOf(all), stage);
  }

  /**
   * The stage has the constraints that a row's own values decide. These need the stored row too.
   */
  private void addChecksOnMergedRows(PgSession session) throws SQLException {
    for (String column : columns.loaded()) {
      if (columns.marksAbsent() && columns.rulesOf(column).notNull()) {
        rules.add(
            new Rule(
                mergedRowsAgainst(List.of(column), Sql.isNotNull(Sql.name(column))),
                columns.loaded().indexOf(column),
                RowError.NOT_NULL));
      }
    }
    for (Check check : Constraints.checks(session, table)) {
      if ((columns.marksAbsent() || !columns.loaded().containsAll(check.columns()))
          && check.columns().stream()
              .noneMatch(column -> table.column(column).filling() == Filling.GENERATED)) {
        add(
            mergedRowsAgainst(check.columns(), check.condition()),
            "the row would break check constraint %s; correct it"
                .formatted(Texts.quote(check.name())));
      }
    }
  }

  /** A new row is judged only if no column that the load lacks may give it a default. */
  private String mergedRowsAgainst(List<String> named, String condition) {
    boolean allLoaded = columns.loaded().containsAll(named);
    String values =
        named.stream()
            .map(
                column ->
                    columns.loaded().contains(column)
                        ? "CASE WHEN %s THEN held.%s ELSE staged.%2$s END AS %2$s"
                            .formatted(columns.lacksAny(List.of(column)), Sql.name(column))
                        : "held." + Sql.name(column))
            .collect(joining(", "));
    return "SELECT %s FROM (SELECT %1$s, %s FROM %s AS staged %s %s AS held ON %s WHERE %s) AS merged WHERE NOT (%s)"
        .formatted(
            NUMBER,
            values,
            remaining,
            allLoaded ? "LEFT JOIN" : "JOIN",
            table.ownRows(),
            each(work.lookupKey(), "held.%1$s = staged.%1$s", " AND "),
            allLoaded
                ? columns.lacksAny(named)
                    + " AND "
                    + each(work.lookupKey(), Sql.isNotNull("staged.%s"), " AND ")
                : "true",
            condition);
  }

  private void addPartitions(PgSession session) throws SQLException {
    for (Check fits : Constraints.partitions(session, table)) {
      if (columns.loaded().containsAll(fits.columns())) {
        add(
            rowsWhere(fits.columns(), "(%s) IS NOT TRUE".formatted(fits.condition())),
            "the row fits no partition of the table; add one");
      }
    }
  }

  /** A key whose parent has yet to get its rows from this load cannot be tested. */
  private void addReferences(PgSession session, Collection<PgTable> loaded, boolean parentsLoaded)
      throws SQLException {
    List<Long> own = Constraints.roots(session, List.of(table));
    List<Long> all = Constraints.roots(session, loaded);
    for (Reference key : Constraints.references(session, table)) {
      List<Long> unfinished = parentsLoaded && !key.deferrable() ? own : all;
      if (!unfinished.contains(key.parentRoot()) && columns.loaded().containsAll(key.columns())) {
        add(
            rowsWhere(
                key.columns(),
                "%s AND NOT EXISTS (SELECT FROM %s AS parent WHERE %s)"
                    .formatted(
                        each(key.columns(), Sql.isNotNull("%s"), " AND "),
                        key.parent(),
                        key.match())),
            "the row breaks foreign key %s, as the row that it refers to is missing; load that one first"
                .formatted(Texts.quote(key.name())));
      }
    }
  }

  /** The rows that meet a condition, and lack none of the columns that it names. */
  private String rowsWhere(List<String> named, String condition) {
    return "SELECT %s FROM %s AS staged WHERE NOT %s AND %s"
        .formatted(NUMBER, remaining, columns.lacksAny(named), condition);
  }

  /** The rows whose values another stored row has, unless the load has given that one new ones. */
  private String takenInTable(Unique unique, String stage) {
    String taken =
        "SELECT staged.%s FROM %s AS staged JOIN %s AS held USING (%s)"
            .formatted(
                NUMBER,
                entries(unique, remaining, NUMBER),
                entries(unique, table.ownRows(), "0"),
                valueNames(unique, ""));
    if (!work.updatesRows()) {
      return taken;
    }
    List<String> conditions = new ArrayList<>();
    conditions.add(onKeys("staged.key%1$s IS DISTINCT FROM held.key%1$s", " OR "));
    for (String rows : List.of(remaining, stage)) {
      conditions.add(
          "NOT EXISTS (SELECT FROM (SELECT %s, (%s) AS covered FROM %s AS source WHERE NOT %s) AS renewed WHERE %s AND (covered IS NOT TRUE OR (%s) IS DISTINCT FROM (%s)))"
              .formatted(
                  entry(unique),
                  unique.covers(),
                  rows,
                  columns.lacksAny(unique.columns()),
                  onKeys("renewed.key%1$s = held.key%1$s", " AND "),
                  valueNames(unique, "renewed."),
                  valueNames(unique, "held.")));
    }
    return taken + " WHERE " + String.join(" AND ", conditions);
  }

  /** The rows whose values an earlier row of the same COPY has. */
  private String takenInCopy(Unique unique) {
    return """
        SELECT %1$s FROM (SELECT %1$s, min(%1$s) OVER (PARTITION BY %2$s) AS first FROM %3$s AS staged
          WHERE num_nulls(%2$s) = 0) AS ranked WHERE %1$s > first"""
        .formatted(NUMBER, valueNames(unique, ""), entries(unique, remaining, NUMBER));
  }

  /**
   * OFFSET makes the server look each row up in the index, and not read the stage for each COPY.
   */
  private String takenInStage(Unique unique, String stage) {
    return "SELECT %s FROM %s AS staged WHERE EXISTS (SELECT FROM %s AS earlier WHERE (%s) = (%s) OFFSET 0)"
        .formatted(
            NUMBER,
            entries(unique, remaining, NUMBER),
            entries(unique, stage, "0"),
            valueNames(unique, "earlier."),
            valueNames(unique, "staged."));
  }

  /** What a unique index would hold of some rows, to write after FROM. */
  private String entries(Unique unique, String rows, String number) {
    String lacking = rows.equals(table.ownRows()) ? "false" : columns.lacksAny(unique.columns());
    return "(SELECT %s AS %s, %s FROM %s AS source WHERE NOT %s AND (%s))"
        .formatted(number, NUMBER, entry(unique), rows, lacking, unique.covers());
  }

  /**
   * Selects a row's values in the index as {@code value0} and so on, and its key as {@code key0}.
   */
  private String entry(Unique unique) {
    List<String> selected = new ArrayList<>();
    for (int i = 0; i < unique.values().size(); i++) {
      selected.add(unique.values().get(i) + " AS value" + i);
    }
    for (int i = 0; i < work.lookupKey().size(); i++) {
      selected.add(Sql.name(work.lookupKey().get(i)) + " AS key" + i);
    }
    return String.join(", ", selected);
  }

  private static String valueNames(Unique unique, String qualifier) {
    return IntStream.range(0, unique.values().size())
        .mapToObj(i -> qualifier + "value" + i)
        .collect(joining(", "));
  }

  private String onKeys(String format, String separator) {
    return IntStream.range(0, work.lookupKey().size())
        .mapToObj(format::formatted)
        .collect(joining(separator, "(", ")"));
  }

  private static String each(List<String> names, String format, String separator) {
    return names.stream().map(name -> format.formatted(Sql.name(name))).collect(joining(separator));
  }

  private static Rule repeating(Unique unique, String other, String offenders) {
    return new Rule(
        offenders,
        -1,
        "the row breaks unique constraint %s, as %s has the same value; correct it%s"
            .formatted(Texts.quote(unique.name()), other, LEAVE_OUT));
  }

  private void add(String offenders, String reason) {
    rules.add(new Rule(offenders, -1, reason + LEAVE_OUT));
  }
}
