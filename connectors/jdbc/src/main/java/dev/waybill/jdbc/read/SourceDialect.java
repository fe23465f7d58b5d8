package dev.waybill.jdbc.read;

import dev.waybill.api.Ability;
import dev.waybill.api.LoadContext;
import dev.waybill.api.Location;
import dev.waybill.api.TableName;
import dev.waybill.api.schema.DatabaseSchema;
import dev.waybill.api.source.LowerBound;
import dev.waybill.api.source.TableSelection;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.TypeKind;
import dev.waybill.jdbc.session.JdbcDatabase;
import dev.waybill.jdbc.session.JdbcSession;
import java.io.Serializable;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** How one kind of database is read. One instance serves one source. */
public interface SourceDialect {
  /**
   * Makes the dialect for a location without connecting, in this process or in a cluster's task.
   */
  interface Factory extends Serializable {
    SourceDialect source(Location location, LoadContext context);
  }

  /**
   * The view that a load reads.
   *
   * @param shared whether further connections can {@link #join} it
   * @param notice why the tables may not be of one moment, if so
   */
  record View(boolean shared, @Nullable String notice) {}

  JdbcDatabase database();

  /** The schema of a name that has none; null if the database has no schemas. */
  @Nullable String defaultSchema(JdbcSession session) throws SQLException;

  /** Whether a load that names no table takes those of every schema, not just the default one. */
  default boolean readsEverySchema() {
    return true;
  }

  /** The users' tables and views: of the default schema at least, or of every schema. */
  List<JdbcListedTable> tables(JdbcSession session, boolean everySchema) throws SQLException;

  /** The columns of these tables, and perhaps of others, in their order. */
  List<ListedColumn> columns(JdbcSession session, List<TableName> tables) throws SQLException;

  /**
   * Starts the transaction that all tables are read in.
   *
   * @param tables empty for a query
   */
  View begin(JdbcSession session, List<TableName> tables) throws SQLException;

  /** Starts a further reader's transaction: on the first one's view if that is shared. */
  default void join(JdbcSession session) throws SQLException {
    begin(session, List.of());
  }

  /** See {@link Source#schema}. Asked only where the connector has declared the ability. */
  default DatabaseSchema schema(
      JdbcSession session,
      List<TableName> tables,
      TableSelection selection,
      @Nullable String targetSystem)
      throws SQLException {
    throw Ability.SCHEMA.notDeclared();
  }

  /** Whether closing a result waits for all of its rows, so that only disconnecting stops it. */
  default boolean drainsOnClose() {
    return false;
  }

  /** A table as it stands in a FROM clause. */
  default String from(TableName table) {
    return database().quote(table);
  }

  /** A number that divides a table cheaply, or null. Asked only where the view is shared. */
  default @Nullable String splitKey(
      TableName table, List<Column> columns, List<String> primaryKey) {
    return null;
  }

  /** Describes a query's result, without running it if the driver can. */
  default List<ResultColumn> describe(PreparedStatement query, boolean stored) throws SQLException {
    ResultSetMetaData result = query.getMetaData();
    if (result == null) {
      query.setMaxRows(1);
      result = query.executeQuery().getMetaData();
    }
    List<ResultColumn> columns = new ArrayList<>();
    for (int column = 1; column <= result.getColumnCount(); column++) {
      columns.add(ResultColumn.of(result, column, stored));
    }
    return columns;
  }

  /**
   * The ways to read a column, best first; none if its type is not supported. Where there are
   * several, the first one that holds every value is taken.
   */
  List<Decoding> decodings(ResultColumn column);

  /**
   * Rewrites a query, and any range of it, so that the decodings see a value which the server would
   * change on the way.
   *
   * @param ordered whether the query may give its rows an order, which should be kept
   * @param stored whether it reads only the columns of one table, as they are
   */
  default UnaryOperator<String> guard(
      JdbcSession session,
      String query,
      List<ResultColumn> columns,
      boolean ordered,
      boolean stored)
      throws SQLException {
    return UnaryOperator.identity();
  }

  /** Fails if the server says, after a result's last row, that it has changed a value. */
  default void checkWarnings(Statement statement) throws SQLException {}

  /** A condition that every value from a bound on meets, and that an index serves; null if none. */
  default @Nullable String atLeast(ResultColumn column, LowerBound bound) {
    String literal =
        LowerBounds.literal(
            column,
            decodings(column),
            bound,
            text -> timeLiteral(column, bound.type().kind(), text));
    return literal == null ? null : database().quote(column.name()) + " >= " + literal;
  }

  /**
   * A literal for a column of dates or timestamps. The text has no fraction; an instant's is in
   * UTC.
   */
  default String timeLiteral(ResultColumn column, TypeKind kind, String text) {
    return switch (kind) {
      case DATE -> "DATE '" + text + "'";
      case TIMESTAMPTZ -> "TIMESTAMP WITH TIME ZONE '" + text + "+00:00'";
      default -> "TIMESTAMP '" + text + "'";
    };
  }

  /** A condition that a column is NULL, which an index serves. */
  default String isNull(ResultColumn column) {
    return database().quote(column.name()) + " IS NULL";
  }

  /** The time by the server's clock, or else by this machine's. */
  default Instant clock(JdbcSession session) throws SQLException {
    return Instant.now();
  }

  /** An aggregate that changes when any value of its rows does; null if the database has none. */
  default @Nullable String checksum(List<ResultColumn> columns) {
    return null;
  }
}
