package dev.waybill.jdbc.write;

import dev.waybill.api.TableName;
import dev.waybill.jdbc.session.JdbcSession;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A dialect whose database can merge, and keep a history in the same commit as the rows. */
public interface RepeatingDialect extends TargetDialect {
  /**
   * The column of a merge's scratch table that says what the table has of a row. It starts as 0.
   */
  String MARK = "_waybill_mark";

  /** The columns of a table's primary key, in its order. */
  List<String> primaryKey(JdbcSession session, TableName table) throws SQLException;

  /** A condition that two values are equal or both NULL, which can use an index. */
  String equal(String stored, String staged);

  /** A condition that two values are the very same, whatever their collation. */
  String identical(String stored, String staged);

  /**
   * An UPDATE of one table from another.
   *
   * @param other with its own alias
   * @param values expressions by the quoted names of the columns
   */
  String update(String table, String alias, String other, String on, Map<String, String> values);

  /** Keeps other loads that ask for the same name waiting, until the session ends. */
  default void lock(JdbcSession session, String name) throws SQLException {}

  /** The same text for every spelling of a table's name. */
  String identity(TableName table);

  /** Whether users who may not read a table may read the waybills of its loads. */
  default boolean sharesHistory() {
    return false;
  }

  /** A table's schema, if that is not the connection's own; else null. */
  default @Nullable String otherSchema(TableName table) {
    return null;
  }

  /** The statement that creates {@link History}'s table of loads, unless it exists. */
  String createLoads();

  /** The same for one of its tables of states. */
  String createStates(TableName states);
}
