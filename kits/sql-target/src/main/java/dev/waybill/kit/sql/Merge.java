package dev.waybill.kit.sql;

import static dev.waybill.kit.sql.dialect.MergeDialect.HELD;
import static dev.waybill.kit.sql.dialect.MergeDialect.INCOMING;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.MergeCounts;
import dev.waybill.api.Texts;
import dev.waybill.api.target.ColumnChange;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.Write;
import dev.waybill.api.target.WriteResult;
import dev.waybill.api.type.ColumnMapping;
import dev.waybill.kit.sql.dialect.ExistingSqlTable;
import dev.waybill.kit.sql.dialect.MergeDialect;
import dev.waybill.kit.sql.dialect.MergeSql;
import dev.waybill.kit.sql.dialect.MergeSql.KeyMatch;
import dev.waybill.kit.sql.dialect.SqlTable;
import dev.waybill.kit.sql.dialect.StageTable;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;

/** Updates the rows that have a staged row's key, and adds the others. See {@link Write.Merge}. */
final class Merge implements StagedWrite {
  /** Each is a join of its own. */
  private static final int MOST_NULL_PATTERNS = 256;

  private final Write.Merge write;
  private final TablePlan plan;
  private final SqlTable table;
  private final MergeDialect dialect;
  private final StageTable stage;
  private final long rows;

  Merge(Write.Merge write, TablePlan plan, ExistingSqlTable table, StageTable stage, long rows) {
    this.write = write;
    this.plan = plan;
    this.table = table;
    this.stage = stage;
    this.rows = rows;
    dialect = table.mergeDialect();
  }

  /**
   * The engine has refused keys that are the very same, so only a looser equality can find more.
   */
  @Override
  public void check() {
    if (rows < 2 || write.key().stream().allMatch(dialect::isExact)) {
      return;
    }
    String repeated = table.repeatedKey(dialect.comparableKeys(stage.name()), write.key());
    if (repeated != null) {
      throw refusal(
          ErrorCode.DUPLICATE_KEY,
          "several rows have keys that it takes for %s; spell them alike with --select, or add a column to --key"
              .formatted(repeated));
    }
  }

  @Override
  public WriteResult forecast() {
    return WriteResult.merged(
        rows == 0 ? new MergeCounts(0, 0, 0) : statements(asAltered()).count());
  }

  @Override
  public WriteResult run() {
    if (rows == 0) {
      return WriteResult.merged(new MergeCounts(0, 0, 0));
    }
    dialect.lock();
    MergeSql statements = statements(table.ownRows());
    WriteResult tuned = dialect.tunedWrite(statements);
    return tuned != null ? tuned : WriteResult.merged(statements.write());
  }

  private MergeSql statements(String stored) {
    List<String> updated =
        plan.columnNames().stream()
            .filter(column -> !write.key().contains(column) || !dialect.isExact(column))
            .toList();
    return new MergeStatements(
        write, plan, table, dialect, stored, stage, rows, matches(), updated);
  }

  /** The table's rows as they will be once its columns are added and widened. */
  private String asAltered() {
    Map<String, ColumnChange.Kind> changes = new HashMap<>();
    plan.request().changes().forEach(change -> changes.put(change.column(), change.kind()));
    if (changes.isEmpty()) {
      return table.ownRows();
    }
    StringJoiner columns = new StringJoiner(", ", "(SELECT ", " FROM " + table.ownRows() + ")");
    for (ColumnMapping column : plan.columns()) {
      String name = table.quote(column.name());
      ColumnChange.Kind change = changes.get(column.name());
      columns.add(
          change == null
              ? name
              : "CAST(%s AS %s) AS %s"
                  .formatted(
                      change == ColumnChange.Kind.ADD ? "NULL" : name, column.typeName(), name));
    }
    return columns.toString();
  }

  private List<KeyMatch> matches() {
    if (dialect.equalMatchesNulls()) {
      return List.of(
          new KeyMatch(
              "1 = 1",
              write.key().stream()
                  .map(column -> "(" + dialect.equal(column) + ")")
                  .collect(joining(" AND "))));
    }
    return nullPatterns().stream().map(this::match).toList();
  }

  /** For each kind of staged row, the key columns in which it has a NULL. */
  private List<Set<String>> nullPatterns() {
    List<String> key = write.key();
    String flags =
        key.stream()
            .map(
                column ->
                    "CASE WHEN %s THEN 1 ELSE 0 END".formatted(dialect.isNull(table.quote(column))))
            .collect(joining(", "));
    List<Set<String>> patterns =
        table
            .session()
            .first(
                MOST_NULL_PATTERNS + 1,
                "SELECT DISTINCT %s FROM %s".formatted(flags, stage.name()),
                row -> {
                  Set<String> nulls = new HashSet<>();
                  for (int i = 0; i < key.size(); i++) {
                    if (row.getInt(i + 1) == 1) {
                      nulls.add(key.get(i));
                    }
                  }
                  return nulls;
                });
    if (patterns.size() > MOST_NULL_PATTERNS) {
      throw refusal(
          ErrorCode.LIMIT_EXCEEDED,
          "the keys have their NULLs in more than %s combinations of columns; choose a shorter --key"
              .formatted(MOST_NULL_PATTERNS));
    }
    return patterns;
  }

  private KeyMatch match(Set<String> nulls) {
    StringJoiner staged = new StringJoiner(" AND ");
    StringJoiner sameKey = new StringJoiner(" AND ");
    for (String column : write.key()) {
      String isNull = "(" + dialect.isNull(INCOMING + "." + table.quote(column)) + ")";
      staged.add(nulls.contains(column) ? isNull : "NOT " + isNull);
      sameKey.add(
          "("
              + (nulls.contains(column)
                  ? dialect.isNull(HELD + "." + table.quote(column))
                  : dialect.equal(column))
              + ")");
    }
    return new KeyMatch(staged.toString(), sameKey.toString());
  }

  private LoadException refusal(ErrorCode code, String reason) {
    return new LoadException(
        code,
        "cannot merge into table %s: %s"
            .formatted(Texts.quote(plan.request().name().toString()), reason));
  }
}
