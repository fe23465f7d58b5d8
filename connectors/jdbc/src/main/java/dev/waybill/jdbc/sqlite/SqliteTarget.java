package dev.waybill.jdbc.sqlite;

import static java.util.stream.Collectors.joining;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.type.DataType;
import dev.waybill.jdbc.read.SourceDialect;
import dev.waybill.jdbc.session.JdbcDatabase;
import dev.waybill.jdbc.session.JdbcSession;
import dev.waybill.jdbc.type.JdbcColumn;
import dev.waybill.jdbc.type.JdbcColumnType;
import dev.waybill.jdbc.write.Ddl;
import dev.waybill.jdbc.write.InsertSender;
import dev.waybill.jdbc.write.JdbcTable;
import dev.waybill.jdbc.write.RepeatingDialect;
import dev.waybill.jdbc.write.RowSender;
import java.io.File;
import java.nio.file.Files;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes an SQLite file in one transaction. */
public final class SqliteTarget implements RepeatingDialect {
  /** A table's own ON CONFLICT clause would drop or replace rows unnoticed. */
  private static final String INSERT = "INSERT OR ABORT";

  private final Sqlite database;
  private final boolean existed;

  public SqliteTarget(Sqlite database) {
    this.database = database;
    existed = Files.exists(database.file());
  }

  @Override
  public JdbcDatabase database() {
    return database;
  }

  @Override
  public SourceDialect reader() {
    return new SqliteSource(database);
  }

  @Override
  public int maxNameBytes() {
    return Integer.MAX_VALUE;
  }

  @Override
  public TableName localName(TableName name) {
    return name.schema() == null
        ? name
        : new TableName(
            null, name.schema().equals("main") ? name.name() : name.schema() + "_" + name.name());
  }

  @Override
  public List<JdbcColumn> describe(JdbcSession session, TableName table) throws SQLException {
    if (session.number(
            "SELECT count(*) FROM pragma_table_list(?) WHERE type = 'view'", table.name())
        > 0) {
      throw new LoadException(
          ErrorCode.TARGET_FAILED, "%s is a view; load into a table".formatted(table));
    }
    return session.query(
        "SELECT name, type, \"notnull\", dflt_value, hidden, pk = 1 AND upper(type) = 'INTEGER' AND max(pk) OVER () = 1 FROM pragma_table_xinfo(?) ORDER BY cid",
        row -> {
          boolean rowId = row.getBoolean(6);
          return JdbcColumn.of(
              row.getString(1),
              SqliteTypes.of(row.getString(2)),
              !row.getBoolean(3) && !rowId,
              row.getString(4) != null || rowId,
              row.getInt(5) != 0);
        },
        table.name());
  }

  @Override
  public TableName storedName(JdbcSession session, TableName table) throws SQLException {
    return session
        .query(
            "SELECT name FROM pragma_table_list(?)",
            row -> new TableName(table.schema(), row.getString(1)),
            table.name())
        .stream()
        .findFirst()
        .orElse(table);
  }

  @Override
  public List<TableName> cascadesTo(JdbcSession session, TableName table) throws SQLException {
    return session.query(
        """
        SELECT t.name FROM sqlite_master t, pragma_foreign_key_list(t.name) k
        WHERE t.type = 'table' AND t.sql LIKE '%delete%' AND k."table" = ?1 COLLATE NOCASE
          AND t.name <> ?1 COLLATE NOCASE AND k.on_delete NOT IN ('NO ACTION', 'RESTRICT')""",
        row -> new TableName(null, row.getString(1)), table.name());
  }

  @Override
  public JdbcColumnType typeFor(DataType source, boolean key, TableRequest table) {
    return SqliteTypes.forNew(source);
  }

  @Override
  public DataType delivered(DataType source, JdbcColumn column) {
    return SqliteTypes.delivered(source, column);
  }

  @Override
  public @Nullable String notice(DataType source, JdbcColumn column) {
    return isDecimalText(column)
        ? "holds its numbers as text, as SQLite's own keep only 15 digits; name a --type of no more digits to get those"
        : null;
  }

  private static boolean isDecimalText(JdbcColumn column) {
    return DeclaredType.parse(column.typeName()).base().equals(DeclaredType.DECIMAL_TEXT);
  }

  @Override
  public @Nullable String createSchema(JdbcSession session, String schema) {
    return null;
  }

  @Override
  public boolean hasTransactionalDdl() {
    return true;
  }

  /** The driver's other ways drop whatever follows the first statement. */
  @Override
  public void runWhole(Statement statement, String sql) throws SQLException {
    statement.executeUpdate(sql);
  }

  @Override
  public TableName createScratch(JdbcSession session, String name, JdbcTable load)
      throws SQLException {
    TableName scratch = new TableName("temp", name);
    session.execute(
        load.columns().stream()
            .map(column -> database.quote(column.name()) + " " + column.typeName())
            .collect(
                joining(
                    ", ",
                    "CREATE TABLE " + database.quote(scratch) + " (",
                    load.merges() ? ", " + MARK + " INTEGER DEFAULT 0)" : ")")));
    return scratch;
  }

  @Override
  public boolean hasTemporaryScratch() {
    return true;
  }

  @Override
  public RowSender sender(JdbcSession session, TableName into, JdbcTable load) throws SQLException {
    return new InsertSender(
        session, Ddl.insert(database, INSERT, into, load), load, SqliteTypes::values);
  }

  /** The driver's count takes in the rows that triggers and foreign keys change. */
  @Override
  public long deleteAll(JdbcSession session, TableName table) throws SQLException {
    long rows = session.number("SELECT count(*) FROM " + database.quote(table));
    session.execute(Ddl.deleteAll(database, table));
    return rows;
  }

  @Override
  public long transfer(JdbcSession session, TableName scratch, JdbcTable load) throws SQLException {
    session.execute(Ddl.transfer(database, INSERT, scratch, load));
    // The driver's count takes in the rows that triggers change.
    return session.number("SELECT changes()");
  }

  /** To SQLite every text is greater than every number, so decimals kept as text are cast. */
  @Override
  public boolean holds(JdbcSession session, TableName table, JdbcTable load, String condition)
      throws SQLException {
    String columns =
        load.columns().stream()
            .map(
                column ->
                    (isDecimalText(column) ? "CAST(%1$s AS NUMERIC) AS %1$s" : "%s")
                        .formatted(database.quote(column.name())))
            .collect(joining(", "));
    return Ddl.holds(
        session, "(SELECT %s FROM %s)".formatted(columns, database.quote(table)), condition);
  }

  @Override
  public List<String> primaryKey(JdbcSession session, TableName table) throws SQLException {
    return session.query(
        "SELECT name FROM pragma_table_info(?) WHERE pk > 0 ORDER BY pk",
        row -> row.getString(1),
        table.name());
  }

  @Override
  public String equal(String stored, String staged) {
    return stored + " IS " + staged;
  }

  @Override
  public String identical(String stored, String staged) {
    return "%1$s IS %2$s COLLATE BINARY AND typeof(%1$s) = typeof(%2$s)".formatted(stored, staged);
  }

  @Override
  public String update(
      String table, String alias, String other, String on, Map<String, String> values) {
    String assignments =
        values.entrySet().stream()
            .map(value -> value.getKey() + " = " + value.getValue())
            .collect(joining(", "));
    return "UPDATE OR ABORT %s AS %s SET %s FROM %s WHERE %s"
        .formatted(table, alias, assignments, other, on);
  }

  /** SQLite ignores the case of ASCII letters alone. */
  @Override
  public String identity(TableName table) {
    return Pattern.compile("[A-Z]")
        .matcher(table.name())
        .replaceAll(letter -> letter.group().toLowerCase(Locale.ROOT));
  }

  @Override
  public String createLoads() {
    return """
        CREATE TABLE IF NOT EXISTS _waybill_loads (
          number INTEGER PRIMARY KEY, load_id TEXT NOT NULL UNIQUE,
          committed_at TIMESTAMP NOT NULL DEFAULT CURRENT_TIMESTAMP, waybill TEXT NOT NULL, witness TEXT)""";
  }

  @Override
  public String createStates(TableName states) {
    return """
        CREATE TABLE IF NOT EXISTS %s (
          table_name TEXT PRIMARY KEY, version INTEGER NOT NULL, state TEXT NOT NULL)"""
        .formatted(database.quote(states));
  }

  /** A first load that was rolled back leaves an empty file. */
  @Override
  public void ended() {
    File file = database.file().toFile();
    if (!existed && file.length() == 0) {
      file.delete();
    }
  }
}
