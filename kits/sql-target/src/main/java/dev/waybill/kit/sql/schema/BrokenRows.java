package dev.waybill.kit.sql.schema;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Place;
import dev.waybill.api.Rejection;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.api.schema.TableSchema;
import dev.waybill.api.schema.TableSchema.Check;
import dev.waybill.api.schema.TableSchema.Reference;
import dev.waybill.kit.sql.dialect.SchemaBuilder;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the new rows that break a constraint which their source did not enforce. */
public final class BrokenRows {

  private static final int MOST_KEYS_SHOWN = 5;

  /**
   * A constraint.
   *
   * @param broken the condition that a row meets which breaks it
   * @param shown the columns whose values tell why
   * @param ignoredCase whether the source took texts for equal that the target does not
   * @param parent the table whose loss of rows may break it anew
   */
  private record Rule(
      TableSchema table,
      String what,
      String broken,
      List<String> shown,
      boolean ignoredCase,
      @Nullable TableName parent) {}

  private final SchemaBuilder builder;
  private final DdlDialect dialect;
  private final List<Rule> rules = new ArrayList<>();

  public BrokenRows(SchemaMigration migration, SchemaBuilder builder) {
    this.builder = builder;
    dialect = migration.dialect();
    Set<TableName> all = migration.tables().stream().map(TableSchema::name).collect(toSet());
    for (TableSchema table : migration.tables()) {
      for (Check check : builder.hasChecked() ? List.<Check>of() : table.checks()) {
        rules.add(
            new Rule(
                table,
                "check " + Texts.quote(check.expression()),
                "NOT (" + check.expression() + ")",
                List.of(),
                false,
                null));
      }
      table.references().stream()
          .filter(key -> all.contains(key.parent()) && (key.validated() || !migration.isVerbatim()))
          .forEach(
              key ->
                  rules.add(rule(table, key, migration.ignoredCase(table.name(), key.columns()))));
    }
  }

  private Rule rule(TableSchema table, Reference key, boolean ignoredCase) {
    String parent = builder.rows(key.parent());
    return new Rule(
        table,
        "foreign key to table " + key.parent(),
        orphans(
            builder.rows(table.name()).replaceFirst("^ONLY ", ""),
            key.columns(),
            key.parent().equals(table.name())
                // MySQL deletes from no table that it is also reading.
                ? "(SELECT DISTINCT %s FROM %s)"
                    .formatted(
                        key.parentColumns().stream().map(dialect::quote).collect(joining(", ")),
                        parent)
                : parent,
            key.parentColumns(),
            dialect::quote),
        key.columns(),
        ignoredCase,
        key.parent());
  }

  /** The condition that a child's row refers to no row of its parent. */
  public static String orphans(
      String child,
      List<String> columns,
      String parent,
      List<String> parentColumns,
      UnaryOperator<String> quote) {
    StringBuilder present = new StringBuilder();
    StringJoiner equal = new StringJoiner(" AND ");
    for (int i = 0; i < columns.size(); i++) {
      String own = child + "." + quote.apply(columns.get(i));
      present.append(own).append(" IS NOT NULL AND ");
      equal.add("waybill_parent." + quote.apply(parentColumns.get(i)) + " = " + own);
    }
    return "%sNOT EXISTS (SELECT 1 FROM %s AS waybill_parent WHERE %s)"
        .formatted(present, parent, equal);
  }

  /** Stops the migration if there are any. */
  public void refuse() {
    for (Rule rule : rules) {
      String rows = builder.rows(rule.table().name()) + " WHERE " + rule.broken();
      List<String> keys =
          builder
              .session()
              .first(MOST_KEYS_SHOWN, "SELECT * FROM " + rows, row -> key(rule, values(row)));
      if (!keys.isEmpty()) {
        long count = builder.session().count(rows);
        throw new LoadException(
            ErrorCode.CONSTRAINT_VIOLATED,
            "table %s has %s against its %s, which the source %s: %s%s; mend the source, or set such rows aside with --rejects FILE.jsonl"
                .formatted(
                    rule.table().name(),
                    Texts.count(count, "row"),
                    rule.what(),
                    rule.ignoredCase()
                        ? "tests without regard to letter case, if at all"
                        : "did not enforce",
                    String.join("; ", keys),
                    count > keys.size() ? " and more" : ""));
      }
    }
  }

  /** Removes them, and then the rows that referred to them. */
  public void setAside(BiConsumer<TableName, Rejection> rejects) {
    for (Deque<Rule> waiting = new ArrayDeque<>(rules); !waiting.isEmpty(); ) {
      Rule rule = waiting.remove();
      TableName table = rule.table().name();
      String rows = builder.rows(table) + " WHERE " + rule.broken();
      if (builder
              .session()
              .forEach(
                  "SELECT * FROM " + rows,
                  row -> rejects.accept(table, rejection(rule, values(row))))
          > 0) {
        builder.session().execute("DELETE FROM " + rows);
        rules.stream()
            .filter(other -> table.equals(other.parent()) && !waiting.contains(other))
            .forEach(waiting::add);
      }
    }
  }

  private static Map<String, @Nullable String> values(ResultSet row) throws SQLException {
    Map<String, @Nullable String> values = new LinkedHashMap<>();
    ResultSetMetaData columns = row.getMetaData();
    for (int i = 1; i <= columns.getColumnCount(); i++) {
      boolean isBytes =
          Set.of(Types.BLOB, Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY)
              .contains(columns.getColumnType(i));
      values.put(
          columns.getColumnLabel(i),
          isBytes && row.getObject(i) != null
              ? "\\x" + HexFormat.of().formatHex(row.getBytes(i))
              : row.getString(i));
    }
    return values;
  }

  /** Names a row by its primary key, and gives the values at fault. */
  private static String key(Rule rule, Map<String, @Nullable String> row) {
    List<String> key = rule.table().primaryKey();
    List<String> columns = Stream.concat(key.stream(), rule.shown().stream()).distinct().toList();
    return spelled(columns.isEmpty() ? List.copyOf(row.keySet()) : columns, row);
  }

  private static String spelled(List<String> columns, Map<String, @Nullable String> row) {
    return columns.stream()
        .map(
            column ->
                Texts.printable(
                    column
                        + " = "
                        + Texts.shorten(requireNonNullElse(row.get(column), "NULL"), 40)))
        .collect(joining(", "));
  }

  private static Rejection rejection(Rule rule, Map<String, @Nullable String> row) {
    StringJoiner json = new StringJoiner(",", "{", "}");
    row.forEach(
        (column, value) ->
            json.add(quoted(column) + ":" + (value == null ? "null" : quoted(value))));
    return new Rejection(
        ErrorCode.CONSTRAINT_VIOLATED,
        Place.somewhereIn("table %s at %s".formatted(rule.table().name(), key(rule, row))),
        null,
        "the row breaks its %s; mend it in the source".formatted(rule.what()),
        json.toString());
  }

  private static String quoted(String text) {
    return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
  }
}
