package dev.waybill.jdbc.write;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.waybill.api.TableName;
import dev.waybill.api.target.ColumnChange;
import dev.waybill.jdbc.session.JdbcDatabase;
import dev.waybill.jdbc.type.JdbcColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * A table in which rows wait before they join another table's. All its columns take NULL.
 *
 * @param table the one that gets the rows
 * @param copied the columns that have the type and collation of that table's
 * @param defined the others, as they stand in CREATE TABLE
 * @param key the columns by which a merge joins it; empty for any other write
 * @param lasting whether it must outlast its session
 */
public record ScratchTable(
    TableName name,
    JdbcTable table,
    List<JdbcColumn> copied,
    List<String> defined,
    List<JdbcColumn> key,
    boolean lasting) {

  static ScratchTable of(TargetDialect dialect, TableName name, JdbcTable table, boolean lasting) {
    Set<String> changed =
        table.request().changes().stream()
            .map(ColumnChange::column)
            // A column that the source has lost is changed too, and is not staged.
            .filter(
                column ->
                    table.request().columns().stream().anyMatch(each -> each.name().equals(column)))
            .map(column -> table.column(column).name())
            .collect(toSet());
    List<JdbcColumn> copied =
        table.storedColumns().stream()
            .filter(column -> !table.isNew() && !changed.contains(column.name()))
            .filter(dialect::isCopiedToScratch)
            .toList();
    List<String> defined = new ArrayList<>();
    for (JdbcColumn column : table.columns()) {
      if (!copied.contains(column)) {
        defined.add(Ddl.definition(dialect.database(), column));
      }
    }
    if (table.work().updatesRows()) {
      defined.add(dialect.database().quote(OwnNames.MARK) + " SMALLINT");
    }
    List<JdbcColumn> key = table.work().lookupKey().stream().map(table::column).toList();
    return new ScratchTable(name, table, copied, defined, key, lasting);
  }

  /** The select list of an empty query for the copied columns. */
  public String selectList(JdbcDatabase database) {
    return copied.stream()
        .map(column -> "copied." + database.quote(column.name()))
        .collect(joining(", "));
  }

  /** What follows FROM in that query. The outer join leaves NOT NULL and identities behind. */
  public String from(JdbcDatabase database) {
    return "%1$s other LEFT JOIN %1$s copied ON 1 = 0".formatted(database.quote(table.name()));
  }
}
