package dev.waybill.duckdb.dialect;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.MergeCounts;
import dev.waybill.api.target.WriteResult;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.kit.sql.dialect.MergeDialect;
import dev.waybill.kit.sql.dialect.MergeSql;
import dev.waybill.kit.sql.dialect.TableWork;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** How DuckDB compares and updates the rows of one table. */
public class DuckDbMergeDialect implements MergeDialect {

  /** Stands in for a zero between two statements, and passes nearly every check that zero does. */
  private static final String NEARLY_ZERO = "CAST(1.2345678e-37 AS FLOAT)";

  private final DuckDbTable table;
  private final Map<String, DataType> types = new HashMap<>();

  public DuckDbMergeDialect(DuckDbTable table) {
    this.table = table;
    table.plan().columns().forEach(column -> types.put(column.name(), column.delivered()));
  }

  @Override
  public String equal(String column) {
    return held(column) + " IS NOT DISTINCT FROM " + incoming(column);
  }

  @Override
  public boolean equalMatchesNulls() {
    return true;
  }

  @Override
  public boolean isExact(String column) {
    return !isLoose(column) && !(hasText(column) && collates());
  }

  private boolean collates() {
    return !table
        .listed(
            "SELECT database_name, schema_name, table_name FROM duckdb_tables() WHERE sql ILIKE '%collate%'",
            row -> true)
        .isEmpty();
  }

  /** A stage has no collations, but a UNION takes on those of the table. */
  @Override
  public String comparableKeys(String stage) {
    List<String> key = TableWork.of(table.plan().request()).lookupKey();
    return key.stream().noneMatch(this::hasText)
        ? stage
        : "(FROM %s WHERE false UNION ALL BY NAME SELECT %s FROM %s)"
            .formatted(table.name(), table.quote(key), stage);
  }

  @Override
  public String differs(List<String> columns) {
    return columns.stream().map(this::differs).collect(joining(" OR "));
  }

  private String differs(String column) {
    String unequal = held(column) + " IS DISTINCT FROM " + incoming(column);
    if (isFloat(column)) {
      return unequal + " OR " + areOppositeZeros(held(column), incoming(column));
    }
    return isLoose(column) || hasText(column)
        ? "encode(CAST(%s AS VARCHAR)) IS DISTINCT FROM encode(CAST(%s AS VARCHAR))"
            .formatted(held(column), incoming(column))
        : unequal;
  }

  private static String areOppositeZeros(String one, String other) {
    return "coalesce(%1$s = 0 AND %2$s = 0 AND signbit(%1$s) <> signbit(%2$s), false)"
        .formatted(one, other);
  }

  /** Sets only the columns in which a value changes, as DuckDB rewrites all that are set. */
  @Override
  public WriteResult tunedWrite(MergeSql merge) {
    List<String> columns = merge.updatedColumns();
    List<String> key = TableWork.of(table.plan().request()).lookupKey();
    List<String> floats =
        columns.stream().filter(column -> isFloat(column) && !key.contains(column)).toList();
    List<String> conditions = new ArrayList<>();
    columns.forEach(column -> conditions.add(merge.only(List.of(column)).changes()));
    floats.forEach(column -> conditions.add(changesSign(merge, column)));
    Set<String> met = metByAnyRow(merge, conditions);
    MergeCounts counts =
        merge
            .only(
                columns.stream()
                    .filter(column -> met.contains(merge.only(List.of(column)).changes()))
                    .toList())
            .write();
    floats.stream()
        .filter(column -> met.contains(changesSign(merge, column)))
        .forEach(column -> changeSigns(merge, column));
    return WriteResult.merged(counts);
  }

  private Set<String> metByAnyRow(MergeSql merge, List<String> conditions) {
    if (conditions.isEmpty()) {
      return Set.of();
    }
    String sql =
        conditions.stream()
            .map(condition -> "bool_or(" + condition + ")")
            .collect(joining(", ", "SELECT ", " FROM " + joined(merge)));
    return table
        .session()
        .query(
            sql,
            row -> {
              Set<String> met = new HashSet<>();
              for (int i = 0; i < conditions.size(); i++) {
                if (row.getBoolean(i + 1)) {
                  met.add(conditions.get(i));
                }
              }
              return met;
            })
        .get(0);
  }

  /** What follows FROM to give each staged row with its stored ones. */
  private String joined(MergeSql merge) {
    return "%s AS %s JOIN %s AS %s ON %s"
        .formatted(table.name(), HELD, merge.stage(), INCOMING, sameKey(merge));
  }

  private static String sameKey(MergeSql merge) {
    MergeSql.KeyMatch match = merge.matches().get(0);
    return match.sameKey() + " AND " + match.rows();
  }

  private String changesSign(MergeSql merge, String column) {
    return merge.only(List.of(column)).changes()
        + " AND "
        + areOppositeZeros(held(column), incoming(column));
  }

  /**
   * An UPDATE skips a value that equals the old one, so a zero gets its new sign by way of another
   * number.
   */
  private void changeSigns(MergeSql merge, String column) {
    set(merge, column, NEARLY_ZERO, changesSign(merge, column));
    set(
        merge,
        column,
        incoming(column),
        "%s = %s AND %s = 0".formatted(held(column), NEARLY_ZERO, incoming(column)));
  }

  private void set(MergeSql merge, String column, String value, String condition) {
    table
        .session()
        .execute(
            update(
                table.name(),
                HELD,
                merge.stage() + " AS " + INCOMING,
                sameKey(merge) + " AND " + condition,
                Map.of(table.quote(column), value)));
  }

  protected final DataType type(String column) {
    return requireNonNull(types.get(column));
  }

  private boolean isFloat(String column) {
    return type(column).kind() == TypeKind.FLOAT || type(column).kind() == TypeKind.DOUBLE;
  }

  private boolean isLoose(String column) {
    return type(column).contains(member -> member.kind().hasLooseEquality());
  }

  private boolean hasText(String column) {
    return type(column).contains(member -> member.kind() == TypeKind.VARCHAR);
  }

  private String held(String column) {
    return HELD + "." + table.quote(column);
  }

  private String incoming(String column) {
    return INCOMING + "." + table.quote(column);
  }
}
