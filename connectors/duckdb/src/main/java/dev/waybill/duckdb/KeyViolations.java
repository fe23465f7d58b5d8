package dev.waybill.duckdb;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.duckdb.dialect.DuckDbCatalog;
import dev.waybill.kit.sql.dialect.TableWork;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.RowRule;
import dev.waybill.sql.SqlWriter;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows that a table's primary, unique or foreign keys would refuse, so that {@code
 * --rejects} can set them aside. DuckDB itself would fail the whole statement, and the transaction
 * with it.
 */
final class KeyViolations {
  private static final String ROWS = "temp.main.waybill_judged_rows";
  private static final String NUMBER = "_waybill_number";

  /** The index of the rule that a row breaks, or NULL. */
  private static final String BROKEN = "_waybill_broken";

  private static final String REMEDY = "; mend the row, or set it aside with --rejects";

  /** A primary or unique key if {@code parent} is null, else a foreign key. */
  private record Key(List<String> columns, @Nullable String parent, List<String> parentColumns) {}

  private final LocalTable table;
  private final @Nullable String earlierSplits;
  private final Set<TableName> loadedLater;
  private final TableRequest request;
  private final TableWork work;
  private final List<RowRule> rules = new ArrayList<>();

  /**
   * @param earlierSplits a table with rows of this load that have passed already; null if there is
   *     none
   * @param loadedLater the {@linkplain DuckDbCatalog#key keys} of tables that still lack this
   *     load's rows
   */
  KeyViolations(LocalTable table, @Nullable String earlierSplits, Set<TableName> loadedLater) {
    this.table = table;
    this.earlierSplits = earlierSplits;
    this.loadedLater = loadedLater;
    request = table.plan().request();
    work = TableWork.of(request);
  }

  /** See {@link SqlWriter#judge}. */
  SqlWriter.@Nullable Judged judge(String query, @Nullable String order) {
    List<Key> keys = keys().stream().filter(this::canBeBroken).toList();
    List<String> required = requiredInNewRows();
    if (keys.isEmpty() && required.isEmpty()) {
      return null;
    }
    execute(
        "CREATE OR REPLACE TEMP TABLE %s AS SELECT *, row_number() OVER () AS %s, CAST(NULL AS INTEGER) AS %s FROM %s"
            .formatted(ROWS, NUMBER, BROKEN, DuckDbSql.enclose(query)));
    required.forEach(this::markNewRowsWithout);
    List<Key> unique = keys.stream().filter(key -> key.parent() == null).toList();
    keys.stream().filter(key -> key.parent() != null).forEach(this::markOrphans);
    unique.forEach(this::markTaken);
    markRepeats(unique, order == null ? NUMBER : order + ", " + NUMBER);
    return new SqlWriter.Judged("FROM " + ROWS, rules);
  }

  private List<Key> keys() {
    if (request.existing() == null) {
      return request.primaryKey().isEmpty()
          ? List.of()
          : List.of(new Key(request.primaryKey(), null, List.of()));
    }
    List<Key> keys =
        new ArrayList<>(
            table.listed(
                "SELECT constraint_column_names, referenced_table, referenced_column_names, database_name, schema_name, table_name FROM duckdb_constraints() WHERE constraint_type IN ('PRIMARY KEY', 'UNIQUE', 'FOREIGN KEY') ORDER BY constraint_index",
                row -> new Key(texts(row, 1), row.getString(2), texts(row, 3))));
    for (List<String> expressions :
        table.listed(
            "SELECT CAST(expressions AS VARCHAR[]), database_name, schema_name, table_name FROM duckdb_indexes() WHERE is_unique ORDER BY index_name",
            row -> texts(row, 1))) {
      keys.add(new Key(expressions.stream().map(this::columnOf).toList(), null, List.of()));
    }
    return keys;
  }

  private static List<String> texts(ResultSet row, int column) throws SQLException {
    return Stream.of((Object[]) row.getArray(column).getArray()).map(String::valueOf).toList();
  }

  /** The column that an index's expression names, or else the expression itself. */
  private String columnOf(String expression) {
    return table.columns().stream()
        .filter(
            column ->
                Stream.of(column, table.quote(column))
                    .map(UniqueNames::fold)
                    .anyMatch(UniqueNames.fold(expression)::equals))
        .findFirst()
        .orElse(expression);
  }

  /**
   * Leaves out keys that the loaded columns do not decide, and those that a merge keeps by itself.
   */
  private boolean canBeBroken(Key key) {
    if (!table.columns().containsAll(key.columns())) {
      return false;
    }
    return key.parent() == null
        ? request.mergeKey().isEmpty() || !key.columns().containsAll(request.mergeKey())
        : !loadedLater.contains(DuckDbCatalog.key(parentOf(key)));
  }

  private TableName parentOf(Key key) {
    return new TableName(request.name().schema(), requireNonNull(key.parent()));
  }

  /** The NOT NULL columns whose value a staged row may lack. Only a stored row can supply it. */
  private List<String> requiredInNewRows() {
    if (!table.plan().marksAbsent()) {
      return List.of();
    }
    return table
        .listed(
            "SELECT column_name, database_name, schema_name, table_name FROM duckdb_columns() WHERE NOT is_nullable",
            row -> row.getString(1))
        .stream()
        .filter(column -> table.columns().contains(column) && !request.allowsNullIn(column))
        .toList();
  }

  private void markNewRowsWithout(String column) {
    mark(
        addRule(List.of(column), RowRule.NULL_REFUSED),
        "incoming.%s IS NULL AND NOT %s"
            .formatted(table.quote(column), exists(table.name(), sameMergeKey())));
  }

  private void markOrphans(Key key) {
    String matches = equal(key.parentColumns(), key.columns());
    String found = exists(DuckDbSql.table(table.catalog(), parentOf(key)), matches);
    if (DuckDbCatalog.key(parentOf(key)).equals(DuckDbCatalog.key(request.name()))) {
      if (!table.columns().containsAll(key.parentColumns())) {
        return;
      }
      found += " OR " + exists(ROWS, matches);
    }
    mark(
        addRule(key, "is not in table %s, to which a foreign key refers".formatted(parentOf(key))),
        "%s AND NOT (%s)".formatted(hasNoNull(key), found));
  }

  /** In a merge, a stored row keeps its value against all rows but the one that updates it. */
  private void markTaken(Key key) {
    String matches = equal(key.columns(), key.columns());
    if (request.existing() != null && !work.deletesAll()) {
      mark(
          addRule(key, "is in the table already, and must be unique"),
          exists(
              work.deletesSome()
                  ? "(FROM %s WHERE %s IS NOT TRUE)"
                      .formatted(table.name(), "(" + table.replacedRows(request.write()) + ")")
                  : table.name(),
              work.updatesRows() ? "%s AND NOT (%s)".formatted(matches, sameMergeKey()) : matches));
    }
    if (earlierSplits != null) {
      mark(addRepeatRule(key), exists(earlierSplits, matches));
    }
  }

  /**
   * Of rows that collide, the first stays. A row that is the first for every key is sure to stay,
   * and each round marks those that collide with such a row. One that collided only with a marked
   * row gets its turn in the next round.
   */
  private void markRepeats(List<Key> keys, String order) {
    if (keys.isEmpty()) {
      return;
    }
    StringJoiner firsts = new StringJoiner(", ");
    StringJoiner stays = new StringJoiner(" AND ");
    StringJoiner verdict = new StringJoiner(" ", "CASE ", " END");
    for (int i = 0; i < keys.size(); i++) {
      Key key = keys.get(i);
      firsts.add(
          "CASE WHEN %s THEN first_value(%s) OVER (PARTITION BY %s ORDER BY %s) ELSE %2$s END AS first%s"
              .formatted(
                  hasNoNull(key),
                  NUMBER,
                  key.columns().stream()
                      .map(column -> indexed("incoming", column, column))
                      .collect(joining(", ")),
                  order,
                  i));
      stays.add("first%s = id".formatted(i));
      verdict.add(
          "WHEN first%1$s <> id AND first%1$s IN (FROM staying) THEN %2$s"
              .formatted(i, addRepeatRule(key)));
    }
    String round =
        """
        UPDATE %1$s AS judged SET %2$s = verdicts.broken FROM (
          WITH ranked AS MATERIALIZED (SELECT %3$s AS id, %4$s FROM %1$s AS incoming WHERE %2$s IS NULL),
            staying AS (SELECT id FROM ranked WHERE %5$s)
          SELECT id, %6$s AS broken FROM ranked WHERE NOT (%5$s)) AS verdicts
        WHERE judged.%3$s = verdicts.id AND verdicts.broken IS NOT NULL"""
            .formatted(ROWS, BROKEN, NUMBER, firsts, stays, verdict);
    long marked;
    do {
      marked = execute(round);
    } while (marked > 0 && keys.size() > 1);
  }

  private int addRepeatRule(Key key) {
    return addRule(key, "is in an earlier row too, and must be unique");
  }

  private int addRule(Key key, String reason) {
    String subject =
        key.columns().size() == 1
            ? ""
            : key.columns().stream()
                .map(Texts::quote)
                .collect(joining(", ", "the row's key (", ") "));
    return addRule(key.columns(), subject + reason + REMEDY);
  }

  /** Returns the rule's index. */
  private int addRule(List<String> columns, String reason) {
    rules.add(
        new RowRule(
            columns.size() == 1 ? columns.get(0) : null,
            BROKEN + " IS DISTINCT FROM " + rules.size(),
            reason));
    return rules.size() - 1;
  }

  private void mark(int rule, String condition) {
    execute(
        "UPDATE %1$s AS incoming SET %2$s = %3$s WHERE %2$s IS NULL AND %4$s"
            .formatted(ROWS, BROKEN, rule, condition));
  }

  private static String exists(String rows, String condition) {
    return "EXISTS (SELECT 1 FROM %s AS held WHERE %s)".formatted(rows, condition);
  }

  private String sameMergeKey() {
    return work.lookupKey().stream().map(table.mergeDialect()::equal).collect(joining(" AND "));
  }

  private String hasNoNull(Key key) {
    return key.columns().stream()
        .map(column -> "incoming." + table.quote(column) + " IS NOT NULL")
        .collect(joining(" AND "));
  }

  private String equal(List<String> held, List<String> incoming) {
    return IntStream.range(0, held.size())
        .mapToObj(
            i ->
                indexed("held", held.get(i), incoming.get(i))
                    + " = "
                    + indexed("incoming", incoming.get(i), incoming.get(i)))
        .collect(joining(" AND "));
  }

  /** A value as an index compares it: text by its bytes, whatever its collation. */
  private String indexed(String alias, String column, String loadedColumn) {
    String value = alias + "." + table.quote(column);
    DataType type = table.plan().columns().get(table.columns().indexOf(loadedColumn)).delivered();
    return type.kind() == TypeKind.VARCHAR ? "encode(" + value + ")" : value;
  }

  private long execute(String sql) {
    return table.connection().execute(sql);
  }
}
