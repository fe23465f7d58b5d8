package dev.waybill.engine.plan;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.target.ExistingColumn;
import dev.waybill.api.target.Write;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.sql.BatchShape;
import dev.waybill.sql.DuckDbSql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Function;

/**
 * The layer of SQL that tells a merge what each row lacks.
 *
 * @param output the selected columns, and then the table's that no row has
 * @param added how many of those there are
 * @param marks for each output column, the condition that a row lacks it; empty if rows are whole
 */
public record AbsentValues(BatchShape output, int added, List<String> marks) {
  private static final String NEVER = "false";

  /** Whole rows, which clear the table's columns that none of them has. */
  static AbsentValues clearing(BatchShape selected, List<ExistingColumn> lacking) {
    return new AbsentValues(with(selected, lacking, false), lacking.size(), List.of());
  }

  /**
   * Rows that keep what they lack. A value that {@code --select} computes is lacking if it is NULL,
   * and the row lacks a column that it is computed from.
   *
   * @param scanned the columns that the scan's marks stand for
   * @param sources by the name of each selected column, those that it is computed from
   * @param key columns whose NULL always counts as a value
   * @param lacking the table's columns that no row has, and without which it takes no new one
   */
  static AbsentValues keeping(
      BatchShape selected,
      List<Column> scanned,
      Function<String, List<String>> sources,
      List<Column> key,
      List<ExistingColumn> lacking) {
    Map<String, Integer> positions = new HashMap<>();
    scanned.forEach(column -> positions.put(UniqueNames.fold(column.name()), positions.size()));
    List<String> marks = new ArrayList<>();
    for (Column column : selected.columns()) {
      String any =
          sources.apply(column.name()).stream()
              .map(name -> positions.get(UniqueNames.fold(name)))
              .filter(Objects::nonNull)
              .map(AbsentValues::isMarked)
              .collect(joining(" OR "));
      marks.add(
          any.isEmpty() || key.contains(column) || !selected.marksAbsent()
              ? NEVER
              : "%s IS NULL AND (%s)".formatted(DuckDbSql.identifier(column.name()), any));
    }
    lacking.forEach(column -> marks.add("true"));
    return new AbsentValues(with(selected, lacking, true), lacking.size(), marks);
  }

  /** The condition that a row lacks the column at an index. */
  public static String isMarked(int index) {
    return "coalesce(%s[%s] = '1', false)".formatted(Write.Merge.ABSENT, index + 1);
  }

  /** The marks of a row, from a condition for each column. */
  public static String spell(List<String> conditions) {
    return conditions.stream()
        .map(condition -> "CASE WHEN %s THEN '1' ELSE '0' END".formatted(condition))
        .collect(joining(", ", "nullif(concat(", "), repeat('0', " + conditions.size() + "))"));
  }

  /** What is staged for a column of the table that no row has. */
  static Column columnFor(ExistingColumn column) {
    return Column.of(column.name(), requireNonNullElse(column.type(), DataType.VARCHAR));
  }

  private static BatchShape with(BatchShape selected, List<ExistingColumn> lacking, boolean marks) {
    List<Column> columns = new ArrayList<>(selected.columns());
    lacking.forEach(column -> columns.add(columnFor(column)));
    return new BatchShape(columns, selected.hasOrigins(), selected.hasRawTexts(), marks);
  }

  /** The rows of a query in the selected shape, in the shape {@link #output}. */
  public String over(String query) {
    List<Column> columns = output.columns();
    StringJoiner select = new StringJoiner(", ", "SELECT ", " FROM ");
    for (int i = 0; i < columns.size(); i++) {
      String name = DuckDbSql.identifier(columns.get(i).name());
      select.add(
          i < columns.size() - added
              ? name
              : "CAST(NULL AS %s) AS %s".formatted(DuckDbSql.type(columns.get(i).type()), name));
    }
    for (Column hidden : output.hiddenColumns()) {
      select.add(
          hidden.name().equals(Write.Merge.ABSENT)
              ? spell(marks) + " AS " + hidden.name()
              : hidden.name());
    }
    return select + DuckDbSql.enclose(query);
  }
}
