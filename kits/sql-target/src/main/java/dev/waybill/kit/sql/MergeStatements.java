package dev.waybill.kit.sql;

import static dev.waybill.kit.sql.Merge.joins;
import static dev.waybill.kit.sql.dialect.MergeDialect.HELD;
import static dev.waybill.kit.sql.dialect.MergeDialect.INCOMING;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.MergeCounts;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.Write;
import dev.waybill.kit.sql.dialect.MergeDialect;
import dev.waybill.kit.sql.dialect.MergeSql;
import dev.waybill.kit.sql.dialect.SqlTable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/**
 * The SQL for those rows of a merge that are no deletes.
 *
 * @param stored what follows FROM to give the table's rows
 */
record MergeStatements(
    Write.Merge merge,
    TablePlan plan,
    SqlTable table,
    StagedRows staged,
    String stored,
    List<String> updatedColumns)
    implements MergeSql {
  private static final String NEW = "0";
  private static final String UNCHANGED = "1";
  private static final String CHANGED = "2";

  /** Databases limit the depth of an expression, SQLite to 1,000. */
  private static final int COLUMNS_IN_A_TERM = 100;

  @Override
  public String stage() {
    return staged.stage().name();
  }

  @Override
  public long stagedRows() {
    return staged.upserts();
  }

  @Override
  public List<KeyMatch> matches() {
    return staged.upsertMatches();
  }

  private MergeDialect dialect() {
    return staged.dialect();
  }

  @Override
  public MergeSql only(List<String> columns) {
    return new MergeStatements(merge, plan, table, staged, stored, columns);
  }

  @Override
  public String changes() {
    if (updatedColumns.isEmpty()) {
      return "1 = 0";
    }
    StringJoiner differs = new StringJoiner(") OR (", "(", ")");
    for (int first = 0; first < updatedColumns.size(); first += COLUMNS_IN_A_TERM) {
      int end = Math.min(first + COLUMNS_IN_A_TERM, updatedColumns.size());
      differs.add(givesOtherValue(updatedColumns.subList(first, end)));
    }
    String latestBy = merge.latestBy();
    return latestBy == null
        ? "(" + differs + ")"
        : "((%s) AND %s)".formatted(differs, isNotOlder(latestBy));
  }

  private String givesOtherValue(List<String> columns) {
    if (!merge.marksAbsent()) {
      return dialect().differs(columns);
    }
    return columns.stream()
        .map(
            column ->
                "(%s AND (%s))".formatted(isGiven(column), dialect().differs(List.of(column))))
        .collect(joining(" OR "));
  }

  /** A condition that the staged row does not lack a column's value. */
  private String isGiven(String column) {
    String absent = incoming(Write.Merge.ABSENT);
    int position = plan.columnNames().indexOf(column) + 1;
    return "(%s IS NULL OR %s = '0')".formatted(absent, dialect().characterAt(absent, position));
  }

  /** A row that lacks the value keeps the stored one, and so is as new as the stored row. */
  private String isNotOlder(String column) {
    String notLess =
        "%s OR (NOT (%s) AND %s >= %s)"
            .formatted(
                dialect().isNull(held(column)),
                dialect().isNull(incoming(column)),
                dialect().sortable(column, incoming(column)),
                dialect().sortable(column, held(column)));
    return merge.marksAbsent()
        ? "(NOT %s OR %s)".formatted(isGiven(column), notLess)
        : "(" + notLess + ")";
  }

  @Override
  public String newValue(String column) {
    return merge.marksAbsent()
        ? "CASE WHEN %s THEN %s ELSE %s END"
            .formatted(isGiven(column), incoming(column), held(column))
        : incoming(column);
  }

  @Override
  public String update(KeyMatch match) {
    return dialect()
        .update(stored, HELD, staged.aliased(), joins(match) + " AND " + changes(), newValues());
  }

  @Override
  public String columns() {
    return table.quote(plan.columnNames());
  }

  @Override
  public String newRows() {
    return matches().stream()
        .map(
            match ->
                "SELECT %s FROM %s %s WHERE %s AND NOT EXISTS (SELECT 1 FROM %s %s WHERE %s)"
                    .formatted(
                        columns(), stage(), INCOMING, match.rows(), stored, HELD, match.sameKey()))
        .collect(joining(" UNION ALL "));
  }

  /** Counts staged rows, as a table without a unique key may hold several rows for one. */
  @Override
  public MergeCounts count() {
    String identity =
        requireNonNullElse(
            dialect().rowIdentity(),
            merge.key().stream().map(this::incoming).collect(joining(", ")));
    String found =
        matches().stream()
            .map(
                match ->
                    "SELECT max(CASE WHEN %s THEN 1 ELSE 0 END) AS differs FROM %s %s JOIN %s %s ON %s WHERE %s GROUP BY %s"
                        .formatted(
                            changes(),
                            stage(),
                            INCOMING,
                            stored,
                            HELD,
                            match.sameKey(),
                            match.rows(),
                            identity))
            .collect(joining(" UNION ALL "));
    return table
        .session()
        .query(
            "SELECT count(*), sum(differs) FROM (" + found + ") found_rows",
            row ->
                new MergeCounts(
                    stagedRows() - row.getLong(1), row.getLong(2), row.getLong(1) - row.getLong(2)))
        .get(0);
  }

  @Override
  public MergeCounts write() {
    String mark = staged.stage().markColumn();
    MergeCounts counts = mark == null ? count() : countByMarks(mark);
    if (counts.updated() > 0) {
      matches().forEach(match -> table.session().execute(update(match)));
    }
    String fresh =
        mark == null ? newRows() : "SELECT %s FROM %s".formatted(columns(), marked(mark, NEW));
    long inserted = counts.inserted() == 0 ? 0 : table.insert(columns(), fresh, counts.inserted());
    return new MergeCounts(inserted, counts.updated(), counts.unchanged());
  }

  /** Closes the stored rows that have changed, and adds a row for each key that then has none. */
  MergeCounts addVersions() {
    if (merge.marksAbsent()) {
      fillFromStoredRows();
    }
    dialect().dropUnchanged(this);
    long closed = 0;
    // Where a statement gives no count, one is taken before it.
    MergeCounts counted = table.session().countsChanges() ? null : count();
    for (KeyMatch match : matches()) {
      closed += table.session().execute(staged.end(joins(match) + " AND " + changes()));
    }
    long updated = counted == null ? closed : counted.updated();
    long added = table.insert(columns(), newRows(), 0);
    // A table that is not ours may have had several current rows for one key.
    updated = Math.min(updated, added);
    return new MergeCounts(added - updated, updated, stagedRows() - added);
  }

  /** A new version takes what its row lacks from the one before it. */
  private void fillFromStoredRows() {
    Map<String, String> values = newValues();
    for (KeyMatch match : values.isEmpty() ? List.<KeyMatch>of() : matches()) {
      table
          .session()
          .execute(dialect().update(stage(), INCOMING, stored + " " + HELD, joins(match), values));
    }
  }

  private Map<String, String> newValues() {
    Map<String, String> values = new LinkedHashMap<>();
    updatedColumns.forEach(column -> values.put(table.quote(column), newValue(column)));
    return values;
  }

  private MergeCounts countByMarks(String mark) {
    for (KeyMatch match : matches()) {
      mark(joins(match), mark, UNCHANGED);
      if (!updatedColumns.isEmpty()) {
        mark(joins(match) + " AND " + changes(), mark, CHANGED);
      }
    }
    long updated = table.session().count(marked(mark, CHANGED));
    long unchanged = table.session().count(marked(mark, UNCHANGED));
    return new MergeCounts(stagedRows() - updated - unchanged, updated, unchanged);
  }

  private void mark(String on, String mark, String value) {
    table
        .session()
        .execute(dialect().update(stage(), INCOMING, stored + " " + HELD, on, Map.of(mark, value)));
  }

  private String marked(String mark, String value) {
    return "%s WHERE coalesce(%s, %s) = %s AND %s"
        .formatted(staged.aliased(), mark, NEW, value, staged.isUpsert());
  }

  private String held(String column) {
    return staged.held(column);
  }

  private String incoming(String column) {
    return staged.incoming(column);
  }
}
