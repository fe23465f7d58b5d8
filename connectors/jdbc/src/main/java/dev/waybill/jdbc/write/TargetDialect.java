package dev.waybill.jdbc.write;

import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.type.DataType;
import dev.waybill.jdbc.read.SourceDialect;
import dev.waybill.jdbc.session.JdbcDatabase;
import dev.waybill.jdbc.session.JdbcSession;
import dev.waybill.jdbc.type.DeliveredTypes;
import dev.waybill.jdbc.type.JavaValues;
import dev.waybill.jdbc.type.JdbcColumn;
import dev.waybill.jdbc.type.JdbcColumnType;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What writing differs in from one database to the next. One instance serves one target. */
public interface TargetDialect {
  JdbcDatabase database();

  /** Reads staged rows back. */
  SourceDialect reader();

  /** Learns what it needs of the server, before anything else is asked. */
  default void inspect(JdbcSession session) throws SQLException {}

  int maxNameBytes();

  default TableName localName(TableName name) {
    return name;
  }

  /** A name as the database keeps it when it is written without quotes, if it can be. */
  default String spell(String name) {
    return name;
  }

  /**
   * A table's columns; none if there is no such table.
   *
   * @throws LoadException if it cannot be loaded all or nothing
   */
  List<JdbcColumn> describe(JdbcSession session, TableName table) throws SQLException;

  /** The one name of an existing table, where several spellings lead to it. */
  default TableName storedName(JdbcSession session, TableName table) throws SQLException {
    return table;
  }

  /**
   * The other tables whose rows would change if this one's were deleted. Those in its own schema
   * are named without one.
   */
  List<TableName> cascadesTo(JdbcSession session, TableName table) throws SQLException;

  /**
   * The type of a new column.
   *
   * @param key whether it is part of the primary key
   */
  JdbcColumnType typeFor(DataType source, boolean key, TableRequest table);

  /** The type in which a column's values are wanted. */
  default DataType delivered(DataType source, JdbcColumn column) {
    return DeliveredTypes.of(source, column.type());
  }

  /** What the user should know of a new column, to follow its name. */
  default @Nullable String notice(DataType source, JdbcColumn column) {
    return null;
  }

  /** Whether {@link #createTable} writes a comment as it is. */
  default boolean keepsComment(String text) {
    return true;
  }

  /** The statement that creates a schema; null if the schema is there. */
  @Nullable String createSchema(JdbcSession session, String schema) throws SQLException;

  /** The statements that create a table. The columns are those of the request, in its order. */
  default List<String> createTable(TableName name, List<JdbcColumn> columns, TableRequest request) {
    return List.of(Ddl.createTable(database(), name, columns, request, column -> ""));
  }

  /** Whether a rollback undoes CREATE TABLE. If not, a new table is filled under another name. */
  boolean hasTransactionalDdl();

  /** Runs a user's SQL to its end: an error may wait behind a block's first result. */
  default void runWhole(Statement statement, String sql) throws SQLException {
    boolean isResult = statement.execute(sql);
    while (isResult || statement.getUpdateCount() >= 0) {
      isResult = statement.getMoreResults();
    }
  }

  /** Creates a table for rows that are inspected before they join an existing table's. */
  default TableName createScratch(JdbcSession session, String name, JdbcTable load)
      throws SQLException {
    TableName scratch = new TableName(scratchSchema(load), spell(name));
    session.execute(
        "CREATE TABLE %s AS SELECT %s FROM %s WHERE 1 = 0"
            .formatted(
                database().quote(scratch),
                database().quote(load.columnNames()),
                database().quote(load.name())));
    return scratch;
  }

  /** That of the table, since those who may read another schema need not be allowed its rows. */
  default @Nullable String scratchSchema(JdbcTable load) {
    return load.name().schema();
  }

  /**
   * Whether {@link #createScratch} makes a table that ends with its session, and commits nothing.
   */
  default boolean hasTemporaryScratch() {
    return false;
  }

  /** Marks this load as alive for as long as the session lasts, and drops dead loads' stages. */
  default void claim(JdbcSession session) throws SQLException {}

  /** The statements that give filled stages their names, which are the map's values. */
  default List<String> rename(Map<TableName, TableName> tables) {
    return tables.entrySet().stream()
        .map(
            table ->
                "ALTER TABLE %s RENAME TO %s"
                    .formatted(
                        database().quote(table.getKey()),
                        database().quote(table.getValue().name())))
        .toList();
  }

  /**
   * The statements that publish filled stages, which are gone afterwards.
   *
   * @param loads the tables of the stages, in their order. A witness comes last, and has none
   */
  default List<String> publish(
      JdbcSession session, Map<TableName, TableName> tables, List<JdbcTable> loads)
      throws SQLException {
    return rename(tables);
  }

  /** Drops a schema that a failed load created, if nothing has come into it. */
  default void dropEmptySchema(JdbcSession session, String schema) throws SQLException {}

  /** Whether {@link #rename} is one step. */
  default boolean renamesAtOnce() {
    return false;
  }

  /** How many sessions may fill one new table at once. */
  default int maxWriters() {
    return 1;
  }

  default RowSender sender(JdbcSession session, TableName into, JdbcTable load)
      throws SQLException {
    return new InsertSender(
        session,
        Ddl.insert(database(), "INSERT", into, load),
        load,
        (vector, type, column) -> JavaValues.of(vector, type));
  }

  /**
   * A query that counts a table's rows and keeps other writers out of it, for a sender that is told
   * no count; null if its counts are the database's own.
   */
  default @Nullable String lockedCount(TableName table) {
    return null;
  }

  /** Deletes a table's rows, and returns how many it had. */
  default long deleteAll(JdbcSession session, TableName table) throws SQLException {
    return session.execute(Ddl.deleteAll(database(), table));
  }

  /** Adds a scratch table's rows to the existing table, and returns how many that took. */
  default long transfer(JdbcSession session, TableName scratch, JdbcTable load)
      throws SQLException {
    return session.execute(Ddl.transfer(database(), "INSERT", scratch, load));
  }

  /** Whether a condition, which may aggregate, is true of every row of a table. */
  default boolean holds(JdbcSession session, TableName table, JdbcTable load, String condition)
      throws SQLException {
    return Ddl.holds(session, database().quote(table), condition);
  }

  /** Called when a transaction has ended and its sessions are closed. */
  default void ended() {}
}
