package dev.waybill.kit.file.stage;

import static dev.waybill.sql.DuckDbSql.identifier;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.MergeCounts;
import dev.waybill.api.Texts;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.Write;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.files.table.LocatedRows;
import dev.waybill.kit.file.table.FileLayout;
import dev.waybill.kit.file.table.ParquetSql;
import dev.waybill.kit.file.table.TableUpdate;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.analysis.DuckDbChecks;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Write.Merge} into a table of files. The stored rows that change are deleted, and written
 * anew beside the rows with new keys. Only the files that may hold a staged key are read.
 */
final class FileMerge {
  /** The load's rows, with the columns of a {@link MergeLayout}. */
  static final String STAGED = "temp.main.waybill_merging";

  private static final String MATCHED = MatchedRows.TABLE;

  /** The stored rows that a staged delete has, as they will be. */
  private static final String GONE = "temp.main.waybill_gone";

  private static final String IS_DELETE =
      "coalesce(ends_with(%s, '%s'), false)"
          .formatted(identifier(Write.Merge.ABSENT), Write.Merge.DELETE);

  private final TablePlan plan;
  private final Write.Merge merge;
  private final TableUpdate update;
  private final DuckDb connection;
  private final FileLayout layout;
  private final Map<String, Column> given = new LinkedHashMap<>();

  FileMerge(TablePlan plan, Write.Merge merge, TableUpdate update, DuckDb connection) {
    this.plan = plan;
    this.merge = merge;
    this.update = update;
    this.connection = connection;
    layout = update.layout();
    Set<String> names = Set.copyOf(plan.columnNames());
    layout.columns().stream()
        .filter(column -> names.contains(column.name()))
        .forEach(column -> given.put(column.name(), column));
  }

  /** Fills {@link #STAGED}. Its types are spelled out, so that it takes over no collation. */
  static long stage(StagedFiles staged, String query, DuckDb connection) {
    connection.execute(
        staged.layout().columns().stream()
            .map(column -> identifier(column.name()) + " " + DuckDbSql.type(column.type()))
            .collect(joining(", ", "CREATE TEMP TABLE " + STAGED + " (", ")")));
    return connection.execute("INSERT INTO %s %s".formatted(STAGED, staged.withDefaults(query)));
  }

  /** The aggregate condition that no key stands in two rows. */
  static String keysDiffer(List<String> key) {
    return "count(*) = count(DISTINCT ROW(%s))".formatted(DuckDbSql.identifiers(key));
  }

  /**
   * The condition that a staged row lacks a column's value; null if no row can.
   *
   * @param alias of the staged rows with its dot, or nothing
   */
  static @Nullable String isAbsent(TablePlan plan, String column, String alias) {
    if (!plan.marksAbsent()) {
      return null;
    }
    int position = plan.columnNames().indexOf(column) + 1;
    return "coalesce(substr(%s%s, %s, 1) = '1', false)"
        .formatted(alias, identifier(Write.Merge.ABSENT), position);
  }

  /** The staged rows that are no deletes: a table, or a query in parentheses. */
  static String withoutDeletes(Write.Merge merge) {
    return merge.hasDeletes() ? "(FROM %s WHERE NOT %s)".formatted(STAGED, IS_DELETE) : STAGED;
  }

  MergeCounts run(long rows) {
    if (rows == 0) {
      if (update.rewritesRows()) {
        new RowChanges(update, List.of(), connection).apply();
      }
      return new MergeCounts(0, 0, 0);
    }
    requireDistinctKeys();
    if (plan.request().existing() == null) {
      insert(STAGED + " AS staged", this::firstValue);
      return new MergeCounts(rows, 0, 0);
    }
    KeyLookup lookup = new KeyLookup(STAGED, merge.key(), update, connection);
    String sameKey = lookup.sameKey();
    boolean allDiffer =
        new MatchedRows(lookup, connection)
            .copy(merge.addsVersions() ? isOpen() : "true", onlyCompared(), rows);
    RowChanges stored = lookup.stored();
    long deleted = merge.hasDeletes() ? delete(sameKey, stored) : 0;
    String upserts = withoutDeletes(merge);
    String pairs = upserts + " AS staged %s JOIN " + MATCHED + " AS stored ON ";
    String changes = allDiffer ? sameKey : sameKey + " AND " + changesRow();
    long all = merge.hasDeletes() ? count(upserts) : rows;
    long matched = count(pairs.formatted("SEMI") + sameKey);
    long updated = matched == 0 || allDiffer ? matched : count(pairs.formatted("SEMI") + changes);
    if (updated > 0) {
      stored.replace(
          pairs.formatted("INNER") + changes,
          merge.addsVersions() ? this::endedValue : this::newValue);
    }
    stored.apply();
    if (updated > 0 && merge.addsVersions()) {
      insert(pairs.formatted("INNER") + changes, this::nextVersionValue);
    }
    if (matched < all) {
      insert(pairs.formatted("ANTI") + sameKey, this::firstValue);
    }
    connection.execute("DROP TABLE %s; DROP TABLE IF EXISTS %s".formatted(MATCHED, GONE));
    return new MergeCounts(all - matched, updated, matched - updated, deleted);
  }

  /**
   * Deletes or ends the stored rows of the staged deletes, which then match no other staged row.
   */
  private long delete(String sameKey, RowChanges stored) {
    boolean ends = merge.endColumn() != null;
    connection.execute(
        "CREATE TEMP TABLE %s AS SELECT stored.*%s FROM %s AS stored JOIN (FROM %s WHERE %s) AS staged ON %s WHERE %s"
            .formatted(
                GONE,
                ends ? " REPLACE (%s AS %s)".formatted(time(), endColumn()) : "",
                MATCHED,
                STAGED,
                IS_DELETE,
                sameKey,
                ends ? isOpen() : "true"));
    if (ends) {
      stored.replace(GONE + " AS stored", column -> "stored." + identifier(column.name()));
    } else {
      stored.delete(GONE + " AS stored");
    }
    connection.execute(
        "DELETE FROM %s WHERE (%2$s, %3$s) IN (SELECT (%2$s, %3$s) FROM %4$s)"
            .formatted(MATCHED, LocatedRows.FILE, LocatedRows.POSITION, GONE));
    return count(GONE);
  }

  private String endColumn() {
    return identifier(plan.columnName(requireNonNull(merge.endColumn())));
  }

  private String isOpen() {
    return "stored." + endColumn() + " IS NULL";
  }

  private String time() {
    return "staged." + identifier(plan.columnName(merge.timeColumn()));
  }

  /** What a column of a version becomes when the next one arrives. */
  private String endedValue(Column column) {
    String name = identifier(column.name());
    return name.equals(endColumn()) ? time() : "stored." + name;
  }

  private String nextVersionValue(Column column) {
    return given.containsKey(column.name()) ? newValue(column) : firstValue(column);
  }

  private long count(String from) {
    return connection.queryLong("SELECT count(*) FROM " + from);
  }

  private Column column(String name) {
    return requireNonNull(given.get(name));
  }

  /** The engine has seen to keys that are the very same, in the types that it delivers. */
  private void requireDistinctKeys() {
    boolean mayRepeat =
        plan.columns().stream()
            .filter(mapping -> merge.key().contains(mapping.name()))
            .anyMatch(
                mapping ->
                    isLoose(mapping.delivered())
                        || !mapping.delivered().equals(column(mapping.name()).type()));
    if (mayRepeat
        && !DuckDbChecks.holds(connection, withoutDeletes(merge), keysDiffer(merge.key()))) {
      throw new LoadException(
          ErrorCode.DUPLICATE_KEY,
          "several rows have keys that table %s takes for equal; make them the same in --select, or merge by another --key"
              .formatted(plan.request().name()));
    }
  }

  private static boolean isLoose(DataType type) {
    return type.contains(member -> member.kind().hasLooseEquality());
  }

  /** What a column of a stored row becomes. It stays where the row or the whole load lacks it. */
  private String newValue(Column column) {
    String stored = "stored." + identifier(column.name());
    if (!given.containsKey(column.name())) {
      return stored;
    }
    String staged = "staged." + identifier(column.name());
    String absent = merge.marksAbsent() ? isAbsent(plan, column.name(), "staged.") : null;
    return absent == null
        ? staged
        : "(CASE WHEN %s THEN CAST(%s AS %s) ELSE %s END)"
            .formatted(absent, stored, DuckDbSql.type(column.type()), staged);
  }

  /** The condition that a staged row is not older than the stored one, and differs from it. */
  private String changesRow() {
    String differs =
        given.values().stream()
            .filter(column -> merge.compares(column.name()))
            .filter(column -> !merge.key().contains(column.name()) || isLoose(column.type()))
            .map(this::differs)
            .collect(joining(" OR "));
    if (differs.isEmpty()) {
      return "false";
    }
    String latestBy = merge.latestBy();
    return latestBy == null
        ? "(" + differs + ")"
        : "(%s) AND NOT coalesce(stored.%2$s > %3$s, stored.%2$s IS NOT NULL)"
            .formatted(differs, identifier(latestBy), newValue(column(latestBy)));
  }

  /**
   * If no stored value is kept, the condition that each column but the key's differs; else none.
   */
  private Map<String, String> onlyCompared() {
    Map<String, String> conditions = new LinkedHashMap<>();
    if (given.size() == layout.columns().size()
        && !merge.marksAbsent()
        && !merge.hasDeletes()
        && merge.endColumn() == null
        && merge.latestBy() == null) {
      given.values().stream()
          .filter(column -> merge.compares(column.name()) && !merge.key().contains(column.name()))
          .forEach(column -> conditions.put(column.name(), differs(column)));
    }
    return conditions;
  }

  private String differs(Column column) {
    String unequal = "%1$s IS DISTINCT FROM %2$s";
    if (column.type().kind().isFloatingPoint()) {
      unequal += " OR (%1$s = 0 AND signbit(%1$s) <> signbit(%2$s))";
    } else if (isLoose(column.type())) {
      unequal += " OR CAST(%1$s AS VARCHAR) <> CAST(%2$s AS VARCHAR)";
    }
    return unequal.formatted("stored." + identifier(column.name()), newValue(column));
  }

  /** Adds the {@code staged} rows of this FROM clause. */
  private void insert(String from, Function<Column, String> value) {
    String rows = "SELECT %s FROM %s".formatted(ParquetSql.select(layout.columns(), value), from);
    layout.columns().stream()
        .filter(column -> !column.nullable())
        .filter(column -> merge.marksAbsent() || !given.containsKey(column.name()))
        .forEach(column -> requireValue(column, rows));
    update.addFiles(layout.write(rows, update.placement().newPath(), connection));
  }

  /** What a new row gets. Only a column that the whole load lacks takes its default. */
  private String firstValue(Column column) {
    return given.containsKey(column.name())
        ? "staged." + identifier(column.name())
        : layout.defaultValue(column);
  }

  private void requireValue(Column column, String rows) {
    long lacking = count("(%s) WHERE %s IS NULL".formatted(rows, identifier(column.name())));
    if (lacking > 0) {
      throw new LoadException(
          ErrorCode.VALUE_REFUSED,
          "column %s of table %s needs a value, and the load gives none for %s; supply one"
              .formatted(
                  Texts.quote(column.name()),
                  plan.request().name(),
                  Texts.count(lacking, "new row")));
    }
  }
}
