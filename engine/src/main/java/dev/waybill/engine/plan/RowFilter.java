package dev.waybill.engine.plan;

import static java.util.stream.Collectors.joining;

import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.target.Write;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.sql.BatchShape;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.analysis.SqlTree;
import dev.waybill.sql.analysis.WideComparisons;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The user's {@code --select} and {@code --where}, as a layer of DuckDB SQL.
 *
 * @param output what the layer gives
 * @param aliases a name for each column that the select list gives, hidden ones among them
 * @param needsWholeRows whether it would lose the marks of rows that lack values
 */
public record RowFilter(
    String selectList,
    @Nullable String where,
    BatchShape input,
    BatchShape output,
    List<String> aliases,
    boolean hasWindow,
    boolean needsWholeRows)
    implements Serializable {
  static RowFilter plan(
      @Nullable String select,
      @Nullable String where,
      BatchShape shape,
      DuckDb duckDb,
      List<String> notices) {
    BatchShape bare = new BatchShape(shape.columns(), false, false);
    String list = select == null ? "*" : select;
    SqlTree tree = SqlTree.parse(sql(list, where, bare, "FROM source"), duckDb);
    // If the SQL sees the whole row, a hidden column would change its result.
    boolean seesWholeRow = tree.seesWholeRow();
    BatchShape input = seesWholeRow ? bare : shape;
    if (where != null) {
      describe("--where", sql("*", where, input, shape.emptyQuery()), duckDb);
    }
    if (select == null) {
      List<String> aliases =
          Stream.concat(input.allColumns().stream(), input.hiddenColumns().stream())
              .map(Column::name)
              .toList();
      return new RowFilter(
          list,
          where,
          input,
          input,
          UniqueNames.of(aliases),
          tree.hasWindow(),
          seesWholeRow && shape.marksAbsent());
    }
    List<Column> selected = describe("--select", sql(list, null, bare, shape.emptyQuery()), duckDb);
    List<Column> withHidden = selected;
    try {
      withHidden = duckDb.describe(sql(list, null, input, shape.emptyQuery()));
    } catch (LoadException e) {
      // An aggregate's rows come from no one place.
      input = bare;
    }
    Iterator<String> names =
        UniqueNames.of(selected.stream().map(Column::name).toList()).iterator();
    List<Column> columns = new ArrayList<>();
    List<String> aliases = new ArrayList<>();
    for (Column column : withHidden) {
      boolean hidden =
          input.hiddenColumns().stream()
              .anyMatch(candidate -> candidate.name().equals(column.name()));
      String alias = hidden ? column.name() : names.next();
      aliases.add(alias);
      if (!hidden) {
        columns.add(column.withName(alias));
      }
      if (!alias.equals(column.name())) {
        notices.add(
            "a repeated column %s is named %s"
                .formatted(Texts.quote(column.name()), Texts.quote(alias)));
      }
    }
    return new RowFilter(
        list,
        where,
        input,
        input.withColumns(columns),
        UniqueNames.of(aliases),
        tree.hasWindow(),
        seesWholeRow && shape.marksAbsent());
  }

  private static List<Column> describe(String option, String sql, DuckDb duckDb) {
    try {
      return duckDb.describe(sql);
    } catch (LoadException e) {
      throw new LoadException(e.code(), option + ": " + e.getMessage(), e);
    }
  }

  private static String sql(
      String selectList, @Nullable String where, BatchShape input, String query) {
    return "SELECT %s\n%s FROM (SELECT %s FROM %s)%s"
        .formatted(
            selectList,
            input.hiddenColumns().stream().map(column -> ", " + column.name()).collect(joining()),
            names(input),
            DuckDbSql.enclose(query),
            where == null ? "" : " WHERE " + DuckDbSql.enclose(where));
  }

  private static String names(BatchShape shape) {
    return DuckDbSql.identifiers(shape.allColumns().stream().map(Column::name).toList());
  }

  /** The same, giving only some of its columns. */
  RowFilter keeping(List<Column> columns) {
    return new RowFilter(
        selectList, where, input, output.withColumns(columns), aliases, hasWindow, needsWholeRows);
  }

  /** Whether it is sure that no row's result depends on another row. */
  public boolean worksRowByRow() {
    return input.hasOrigins() && !hasWindow;
  }

  /**
   * The filtered rows of a query.
   *
   * @param duckDb where it will run, which on a cluster is not where it was planned
   */
  public String over(String query, DuckDb duckDb) {
    WideComparisons.avoidIn(sql(selectList, where, input, input.emptyQuery()), duckDb);
    return "SELECT %s FROM %s AS selected(%s)"
        .formatted(
            names(output),
            DuckDbSql.enclose(
                sql(selectList, where, input, needsWholeRows ? onlyWhole(query) : query)),
            DuckDbSql.identifiers(aliases));
  }

  private static String onlyWhole(String query) {
    return "FROM %s WHERE CASE WHEN %s IS NULL THEN true ELSE error(%s) END"
        .formatted(
            DuckDbSql.enclose(query),
            Write.Merge.ABSENT,
            DuckDbSql.literal(
                "a row lacks a column, and with COLUMNS or DISTINCT a merge cannot tell that from NULL; name the columns in --select, or clear what rows lack with --absent null"));
  }
}
