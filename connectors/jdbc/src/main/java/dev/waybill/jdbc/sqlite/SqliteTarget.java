package dev.waybill.jdbc.sqlite;

import static java.util.stream.Collectors.joining;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.type.DataType;
import dev.waybill.jdbc.lock.FileLocks;
import dev.waybill.jdbc.lock.NamedLocks;
import dev.waybill.jdbc.read.SourceDialect;
import dev.waybill.jdbc.session.JdbcDatabase;
import dev.waybill.jdbc.session.JdbcSession;
import dev.waybill.jdbc.type.JdbcColumn;
import dev.waybill.jdbc.type.JdbcColumnType;
import dev.waybill.jdbc.write.Bookkeeping;
import dev.waybill.jdbc.write.Ddl;
import dev.waybill.jdbc.write.InsertSender;
import dev.waybill.jdbc.write.JdbcDdl;
import dev.waybill.jdbc.write.JdbcTable;
import dev.waybill.jdbc.write.MergeSyntax;
import dev.waybill.jdbc.write.OwnNames;
import dev.waybill.jdbc.write.RowSender;
import dev.waybill.jdbc.write.ScratchTable;
import dev.waybill.jdbc.write.TargetDialect;
import java.io.File;
import java.nio.file.Files;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes an SQLite file in one transaction. */
public final class SqliteTarget implements TargetDialect {
  /** A table's own ON CONFLICT clause would drop or replace rows unnoticed. */
  private static final String INSERT = "INSERT OR ABORT";

  /** Each run of a statement finds the table's end anew. Old builds take 999 parameters. */
  private static final int VALUES_PER_INSERT = 999;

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
  public MergeSyntax merges() {
    return new SqliteMerges(database);
  }

  @Override
  public JdbcDdl ddl() {
    return new SqliteDdl(this, database);
  }

  @Override
  public Bookkeeping bookkeeping() {
    return new SqliteBookkeeping();
  }

  @Override
  public @Nullable String defaultSchema() {
    return null;
  }

  @Override
  public boolean isSingleFile() {
    return true;
  }

  @Override
  public NamedLocks locks() {
    return new FileLocks(database.file(), database.context().cancellation());
  }

  /** A transaction has the whole file to itself. */
  @Override
  public NamedLocks locksOf(JdbcSession session) {
    return (name, wait) -> true;
  }

  @Override
  public List<TableName> ownTables(JdbcSession session) throws SQLException {
    return session.query(
        "SELECT name FROM sqlite_master WHERE name GLOB ?",
        row -> new TableName(null, row.getString(1)),
        OwnNames.KEPT + "*");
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
              JdbcColumn.isDefault(row.getString(4)) || rowId,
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
  public boolean indexesLongText() {
    return true;
  }

  @Override
  public @Nullable WiderColumn widen(
      JdbcSession session, TableRequest request, JdbcColumn column, DataType type)
      throws SQLException {
    return new SqliteRetyping(database, session, request.name()).widen(column, type);
  }

  @Override
  public DataType delivered(DataType source, JdbcColumn column) {
    return SqliteTypes.delivered(source, column);
  }

  @Override
  public @Nullable String notice(DataType source, JdbcColumn column) {
    return SqliteTypes.isDecimalText(column)
        ? "holds its numbers as text, as SQLite's own keep only 15 digits; name a --type of no more digits to get those"
        : null;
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
  public TableName scratchName(TableName table, String name) {
    return new TableName("temp", name);
  }

  /** A copy by a query would keep only the columns' affinities, and not their declared types. */
  @Override
  public List<String> createScratch(ScratchTable scratch) {
    return List.of(
        Stream.concat(
                scratch.copied().stream().map(column -> Ddl.definition(database, column)),
                scratch.defined().stream())
            .collect(joining(", ", "CREATE TABLE " + database.quote(scratch.name()) + " (", ")")));
  }

  @Override
  public boolean hasTemporaryScratch() {
    return true;
  }

  @Override
  public RowSender sender(JdbcSession session, TableName into, JdbcTable load) throws SQLException {
    return new InsertSender(
        session,
        rows -> Ddl.insert(database, INSERT, into, load, rows),
        Math.max(1, VALUES_PER_INSERT / load.columns().size()),
        load,
        SqliteTypes::values);
  }

  /** The driver's count takes in the rows that triggers and foreign keys change. */
  @Override
  public long deleteAll(JdbcSession session, TableName table) throws SQLException {
    long rows = session.number("SELECT count(*) FROM " + database.quote(table));
    session.execute(Ddl.deleteAll(database, table));
    return rows;
  }

  @Override
  public long insert(JdbcSession session, JdbcTable table, String columns, String query)
      throws SQLException {
    session.execute(
        "%s INTO %s (%s) %s".formatted(INSERT, database.quote(table.name()), columns, query));
    // The driver's count takes in the rows that triggers change.
    return session.number("SELECT changes()");
  }

  /** To SQLite every text is greater than every number, so decimals kept as text are cast. */
  @Override
  public String rowsToCheck(String stage, JdbcTable table) {
    String columns =
        table.storedColumns().stream()
            .map(
                column ->
                    (SqliteTypes.isDecimalText(column) ? "CAST(%1$s AS NUMERIC) AS %1$s" : "%s")
                        .formatted(database.quote(column.name())))
            .collect(joining(", "));
    return "(SELECT %s FROM %s)".formatted(columns, stage);
  }

  @Override
  public List<String> primaryKey(JdbcSession session, TableName table) throws SQLException {
    return session.query(
        "SELECT name FROM pragma_table_info(?) WHERE pk > 0 ORDER BY pk",
        row -> row.getString(1),
        table.name());
  }

  /** SQLite ignores the case of ASCII letters alone. */
  @Override
  public String identity(TableName table) {
    return Pattern.compile("[A-Z]")
        .matcher(table.name())
        .replaceAll(letter -> letter.group().toLowerCase(Locale.ROOT));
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
