package dev.waybill.jdbc.write;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.api.connector.RowReader;
import dev.waybill.jdbc.session.JdbcDatabase;
import dev.waybill.jdbc.session.JdbcSession;
import dev.waybill.kit.sql.schema.BrokenRows;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * The foreign keys from and to a load's tables, which it must test itself as its session enforces
 * none.
 */
record UncheckedKeys(JdbcDatabase database, List<TableName> tables) {

  private record Key(String name, TableName child, TableName parent) {}

  private record Pair(Key key, String column, String parentColumn) {}

  /** Throws if a row refers to none. */
  void requireAllHold(JdbcSession session) throws SQLException {
    Connection connection = session.connection();
    Set<Pair> pairs = new LinkedHashSet<>();
    for (TableName table : tables) {
      // What MySQL calls a schema, its driver calls a catalogue.
      String schema = requireNonNullElse(table.schema(), connection.getCatalog());
      pairs.addAll(
          RowReader.readAll(
              connection.getMetaData().getImportedKeys(schema, null, table.name()),
              UncheckedKeys::pair));
      pairs.addAll(
          RowReader.readAll(
              connection.getMetaData().getExportedKeys(schema, null, table.name()),
              UncheckedKeys::pair));
    }
    for (List<Pair> key :
        pairs.stream().collect(groupingBy(Pair::key, LinkedHashMap::new, toList())).values()) {
      requireHolds(
          session,
          key.get(0).key(),
          key.stream().map(Pair::column).toList(),
          key.stream().map(Pair::parentColumn).toList());
    }
  }

  private static Pair pair(ResultSet row) throws SQLException {
    return new Pair(
        new Key(
            row.getString("FK_NAME"),
            new TableName(row.getString("FKTABLE_CAT"), row.getString("FKTABLE_NAME")),
            new TableName(row.getString("PKTABLE_CAT"), row.getString("PKTABLE_NAME"))),
        row.getString("FKCOLUMN_NAME"),
        row.getString("PKCOLUMN_NAME"));
  }

  private void requireHolds(
      JdbcSession session, Key key, List<String> columns, List<String> parentColumns)
      throws SQLException {
    String child = database.quote(key.child());
    List<String> values =
        session.first(
            1,
            "SELECT concat_ws(', ', %s) FROM %s WHERE %s"
                .formatted(
                    database.quote(columns),
                    child,
                    BrokenRows.orphans(
                        child,
                        columns,
                        database.quote(key.parent()),
                        parentColumns,
                        database::quote)),
            row -> row.getString(1));
    if (!values.isEmpty()) {
      throw new LoadException(
          ErrorCode.CONSTRAINT_VIOLATED,
          "table %s would have a row whose %s is %s, which its foreign key %s does not find in table %s; mend the rows"
              .formatted(
                  key.child(),
                  Texts.printable(String.join(", ", columns)),
                  Texts.quote(values.get(0)),
                  Texts.quote(key.name()),
                  key.parent()));
    }
  }
}
