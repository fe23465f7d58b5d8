package dev.waybill.engine.repeat;

import static java.util.stream.Collectors.toSet;

import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.target.ExistingColumn;
import dev.waybill.api.target.ExistingTable;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.engine.request.Connectors;
import dev.waybill.engine.request.LoadRequest;
import dev.waybill.sql.BatchShape;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.analysis.Condition;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The user's {@code --where}, which is about the source's rows, as a choice among the stored ones.
 */
public record StoredCondition(LoadRequest request, ExistingTable table, LoadContext context) {
  /** Why the condition may mean something else for the stored rows; null if it does not. */
  public @Nullable String obstacle() {
    String where = request.where();
    if (where == null) {
      return null;
    }
    DuckDb duckDb = DuckDb.of(context);
    if (request.select() != null) {
      List<Column> columns = shape().columns();
      Set<String> named =
          Condition.conjuncts(where, duckDb).stream()
              .flatMap(part -> part.names().stream())
              .collect(toSet());
      for (Column column : columns) {
        if (named.contains(UniqueNames.fold(column.name()))
            && mayBeComputed(column.name(), request.select())) {
          return "--select gives column %s other values than the condition tests"
              .formatted(Texts.quote(column.name()));
        }
      }
    }
    try {
      if (!Connectors.speakAlike(request) || request.select() != null) {
        duckDb.describe(
            "FROM %s WHERE %s"
                .formatted(DuckDbSql.enclose(shape().emptyQuery()), DuckDbSql.enclose(where)));
      }
      return null;
    } catch (LoadException e) {
      return "DuckDB cannot evaluate it over the table's columns (%s)".formatted(e.getMessage());
    }
  }

  /** The list is in the source's dialect, so it is only searched for the name as an alias. */
  private static boolean mayBeComputed(String column, String select) {
    return Pattern.compile(
            "(?i)[^\\s,.\"`\\[(+*/%|=<>-]\\s*(?<![\\w.])[\"`\\[]?"
                + Pattern.quote(column)
                + "[\"`\\]]?\\s*(,|$|\\))")
        .matcher(select)
        .find();
  }

  /** Where a column's type depends on its source, its name tells enough to try a condition on. */
  private static Column typed(ExistingColumn column) {
    try {
      return Column.of(
          column.name(), column.type() != null ? column.type() : DataType.parse(column.typeName()));
    } catch (IllegalArgumentException e) {
      return Column.of(column.name(), DataType.VARCHAR);
    }
  }

  private BatchShape shape() {
    return new BatchShape(
        table.columns().stream().map(StoredCondition::typed).toList(), false, false);
  }

  /**
   * Chooses the stored rows that meet the condition.
   *
   * @param unset columns that must be NULL
   */
  public TargetRows.Choice choice(List<String> unset) {
    return new TargetRows.Choice(request.where(), Connectors.speakAlike(request), unset, null);
  }
}
