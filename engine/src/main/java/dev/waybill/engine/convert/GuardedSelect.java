package dev.waybill.engine.convert;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.LoadContext;
import dev.waybill.api.Rejection;
import dev.waybill.api.Texts;
import dev.waybill.api.type.Column;
import dev.waybill.engine.duckdb.BatchShape;
import dev.waybill.engine.duckdb.DuckDb;
import dev.waybill.engine.duckdb.DuckDbSql;
import dev.waybill.engine.duckdb.JavaFunctions;
import dev.waybill.engine.duckdb.SqlScan;
import dev.waybill.engine.duckdb.SqlStage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One layer of SQL that converts columns, and refuses each row that breaks a rule on the way. */
public final class GuardedSelect {
  /** Hears of each refused row, from DuckDB's threads. */
  public interface Refusals {
    /**
     * Reports a row.
     *
     * @param origin null if the rows have none
     * @param key the row's key, such as {@code id = 7}, if it has one
     * @param reason as in {@link Rejection}
     */
    void refuse(
        @Nullable Long origin,
        @Nullable String key,
        @Nullable String column,
        String reason,
        @Nullable String rawText);
  }

  private static final int LONGEST_VALUE = 200;

  private final BatchShape input;
  private final List<String> key;
  private final Conversions conversions;
  private final List<String> outputs = new ArrayList<>();
  private final List<SqlStage.Rule> rules = new ArrayList<>();

  /** Starts an empty layer. The columns of {@code key} name a row that has no origin. */
  public GuardedSelect(BatchShape input, List<String> key, Conversions.Purpose purpose) {
    this.input = input;
    this.key = key;
    this.conversions = new Conversions(purpose);
  }

  /**
   * Selects an input column under the name and in the type of {@code output}.
   *
   * @param reason why a value that would change is refused, to follow the value
   */
  public void select(Column column, Column output, String reason) {
    String name = DuckDbSql.identifier(column.name());
    Conversion conversion = conversions.of(name, column.type(), output.type());
    outputs.add(conversion.value() + " AS " + DuckDbSql.identifier(output.name()));
    String accepts = conversion.accepts(name);
    if (accepts != null) {
      require(new SqlStage.Rule(column.name(), accepts, reason));
    }
  }

  /** Adds a rule over the input columns. */
  public void require(SqlStage.Rule rule) {
    rules.add(rule);
  }

  /**
   * The SQL over {@code query}, whose result has the input's shape. Hidden columns pass through.
   */
  public String over(String query, DuckDb connection, Refusals refusals) {
    String columns =
        Stream.concat(outputs.stream(), input.hiddenColumns().stream().map(Column::name))
            .collect(joining(", "));
    String select = "SELECT %s FROM %s".formatted(columns, DuckDbSql.enclose(query));
    if (rules.isEmpty()) {
      return select;
    }
    String function =
        JavaFunctions.refusing(
            connection,
            (index, origin, value, keyText, rawText) -> {
              SqlStage.Rule rule = rules.get(index);
              String subject =
                  rule.column() == null ? "" : (value == null ? "NULL" : Texts.quote(value)) + " ";
              refusals.refuse(
                  input.hasOrigins() ? origin : null,
                  keyText,
                  rule.column(),
                  subject + rule.reason(),
                  rawText);
            });
    Map<String, Column> byName =
        input.columns().stream().collect(Collectors.toMap(Column::name, column -> column));
    StringJoiner good = new StringJoiner(" AND ");
    StringJoiner broken = new StringJoiner(" ", "CASE ", " END");
    StringJoiner value = new StringJoiner(" ", "CASE ", " END");
    for (int i = 0; i < rules.size(); i++) {
      SqlStage.Rule rule = rules.get(i);
      Column column = byName.get(rule.column());
      good.add(DuckDbSql.enclose(rule.condition()));
      String when = "WHEN NOT " + DuckDbSql.enclose(rule.condition()) + " THEN ";
      broken.add(when + i);
      value.add(when + (column == null ? "NULL" : shortText(column)));
    }
    return "%s WHERE CASE WHEN %s THEN true ELSE %s(%s, %s, %s, %s, %s) END"
        .formatted(
            select,
            good,
            function,
            broken,
            input.hasOrigins() ? SqlScan.ORIGIN : "0",
            value,
            keyText(byName),
            rawText(connection.context()));
  }

  private String keyText(Map<String, Column> byName) {
    if (key.isEmpty() || !byName.keySet().containsAll(key)) {
      return "NULL";
    }
    return key.stream()
        .map(
            name ->
                DuckDbSql.literal(name + " = ")
                    + ", "
                    + shortText(requireNonNull(byName.get(name))))
        .collect(joining(", ', ', ", "concat(", ")"));
  }

  private String rawText(LoadContext context) {
    if (input.hasRawTexts()) {
      return SqlScan.RAW_TEXT;
    }
    return context.keepsRawText() ? JsonSql.ofRow(input.columns()) : "NULL";
  }

  private static String shortText(Column column) {
    return "left(%s, %s)"
        .formatted(TextSql.of(DuckDbSql.identifier(column.name()), column.type()), LONGEST_VALUE);
  }
}
