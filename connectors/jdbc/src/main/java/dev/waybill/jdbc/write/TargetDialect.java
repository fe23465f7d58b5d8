package dev.waybill.jdbc.write;

import dev.waybill.api.Ability;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.connector.RowReader;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.type.DataType;
import dev.waybill.jdbc.lock.NamedLocks;
import dev.waybill.jdbc.lock.RowLocks;
import dev.waybill.jdbc.read.SourceDialect;
import dev.waybill.jdbc.session.JdbcDatabase;
import dev.waybill.jdbc.session.JdbcSession;
import dev.waybill.jdbc.type.DeliveredTypes;
import dev.waybill.jdbc.type.JavaValues;
import dev.waybill.jdbc.type.JdbcColumn;
import dev.waybill.jdbc.type.JdbcColumnType;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How one kind of database is written. The defaults use standard SQL and the driver's metadata. One
 * instance serves one target.
 */
public interface TargetDialect {
  /**
   * A column as {@code --evolve} widens it.
   *
   * @param statements none if the column holds the wider values as it is
   */
  record WiderColumn(JdbcColumn column, List<String> statements) {
    public WiderColumn(JdbcColumn column, String statement) {
      this(column, List.of(statement));
    }
  }

  JdbcDatabase database();

  /** Reads staged rows back. */
  SourceDialect reader();

  default MergeSyntax merges() {
    return MergeSyntax.STANDARD;
  }

  Bookkeeping bookkeeping();

  /** For {@link Ability#MIGRATE}, where the connector has declared it. */
  default JdbcDdl ddl() {
    throw Ability.MIGRATE.notDeclared();
  }

  /**
   * The statement after which a transaction's session enforces no foreign key; null if it needs or
   * has none.
   */
  default @Nullable String suspendForeignKeys() {
    return null;
  }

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

  default TableName spell(TableName name) {
    return new TableName(name.schema() == null ? null : spell(name.schema()), spell(name.name()));
  }

  /** The schema of a name that has none; null if there is no such thing. */
  @Nullable String defaultSchema();

  default @Nullable String schemaOf(TableName table) {
    return table.schema() == null ? defaultSchema() : table.schema();
  }

  /** The same text for every spelling of a table's name. */
  default String identity(TableName table) {
    return new TableName(schemaOf(spell(table)), spell(table.name())).toString();
  }

  /** The schema that keeps a table's state; null for the connection's own. */
  default @Nullable String statesSchema(TableName table) {
    return identity(table).equals(identity(new TableName(null, table.name())))
        ? null
        : spell(table).schema();
  }

  /** Whether the database is a file, which has no users and is made by the first commit. */
  default boolean isSingleFile() {
    return false;
  }

  /**
   * A table's columns; none if there is no such table.
   *
   * @throws LoadException if it cannot be loaded all or nothing
   */
  List<JdbcColumn> describe(JdbcSession session, TableName table) throws SQLException;

  default boolean exists(JdbcSession session, TableName table) throws SQLException {
    return !describe(session, table).isEmpty();
  }

  /** The columns of a table's primary key, in its order. */
  default List<String> primaryKey(JdbcSession session, TableName table) throws SQLException {
    return TableKeys.primaryKey(session, schemaOf(table), table.name());
  }

  /** The one name of an existing table, where several spellings lead to it. */
  default TableName storedName(JdbcSession session, TableName table) throws SQLException {
    return table;
  }

  /**
   * The other tables whose rows would change if this one's were deleted. Those in its own schema
   * are named without one.
   */
  default List<TableName> cascadesTo(JdbcSession session, TableName table) throws SQLException {
    return TableKeys.cascading(session, schemaOf(table), table.name());
  }

  /**
   * The type of a new column.
   *
   * @param key whether it must be of a type that an index can hold
   */
  JdbcColumnType typeFor(DataType source, boolean key, TableRequest table);

  /** Whether -0.0 is stored as it is, and a merge can tell it from 0.0. */
  default boolean keepsNegativeZero() {
    return false;
  }

  /** Whether an index can be on text of any length. */
  default boolean indexesLongText() {
    return false;
  }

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

  /**
   * The statements that create a table and its index. The columns are those of the request, in its
   * order.
   */
  default List<String> createTable(TableName name, List<JdbcColumn> columns, TableRequest request) {
    List<String> statements = new ArrayList<>();
    statements.add(Ddl.createTable(database(), name, columns, request, column -> ""));
    statements.addAll(Ddl.createIndex(database(), name, Ddl.newIndex(columns, request)));
    return statements;
  }

  /** What adds a column, between the table's name and the column's definition. */
  default String addClause() {
    return "ADD COLUMN";
  }

  /** The statement that adds a column for values of a type. */
  default String addColumn(TableName table, JdbcColumn column, DataType source) {
    return "ALTER TABLE %s %s %s"
        .formatted(database().quote(table), addClause(), Ddl.definition(database(), column));
  }

  /** The statement that lets a column take NULL. */
  default String allowNull(JdbcSession session, TableName table, JdbcColumn column)
      throws SQLException {
    return "ALTER TABLE %s ALTER COLUMN %s DROP NOT NULL"
        .formatted(database().quote(table), database().quote(column.name()));
  }

  /** Widens a column of the request's table; null if the database cannot. */
  default @Nullable WiderColumn widen(
      JdbcSession session, TableRequest request, JdbcColumn column, DataType type)
      throws SQLException {
    JdbcColumn wider = column.withType(typeFor(type, false, request));
    return new WiderColumn(
        wider,
        "ALTER TABLE %s ALTER COLUMN %s SET DATA TYPE %s"
            .formatted(
                database().quote(request.name()),
                database().quote(column.name()),
                wider.typeName()));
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

  /**
   * The statements that create a scratch table. The standard's UPDATE needs an index on its key.
   */
  default List<String> createScratch(ScratchTable scratch) {
    JdbcDatabase database = database();
    String name = database.quote(scratch.name());
    List<String> statements = new ArrayList<>();
    if (scratch.copied().isEmpty()) {
      statements.add("CREATE TABLE %s (%s)".formatted(name, String.join(", ", scratch.defined())));
    } else {
      statements.add(copyColumns(name, scratch.selectList(database), scratch.from(database)));
      for (String column : scratch.defined()) {
        statements.add("ALTER TABLE %s %s %s".formatted(name, addClause(), column));
      }
    }
    if (!hasTemporaryScratch()) {
      statements.addAll(Ddl.createIndex(database, scratch.name(), scratch.key()));
    }
    return statements;
  }

  /** Whether a scratch table copies an existing column. If not, it gets one of the same type. */
  default boolean isCopiedToScratch(JdbcColumn column) {
    return true;
  }

  /** The statement that creates an empty table with the columns of a query. */
  default String copyColumns(String table, String selectList, String from) {
    return "CREATE TABLE %s AS SELECT %s FROM %s WHERE 1 = 0".formatted(table, selectList, from);
  }

  /**
   * Where a scratch table that need not last goes: beside its table, since those who may read
   * another schema need not be allowed its rows.
   */
  default TableName scratchName(TableName table, String name) {
    return new TableName(table.schema(), name);
  }

  /**
   * Whether a scratch table that need not last ends with its session, and creating it commits
   * nothing.
   */
  default boolean hasTemporaryScratch() {
    return false;
  }

  /**
   * The tables that {@code --resume} keeps in any schema, and the stages that {@link
   * #dropDeadStages} needs. Every load asks.
   */
  default List<TableName> ownTables(JdbcSession session) throws SQLException {
    Connection connection = session.connection();
    return RowReader.readAll(
        connection
            .getMetaData()
            .getTables(connection.getCatalog(), null, OwnNames.KEPT + "%", null),
        row -> new TableName(row.getString("TABLE_SCHEM"), row.getString("TABLE_NAME")));
  }

  /** Marks this load as alive for as long as the session lasts, and drops dead loads' stages. */
  default void dropDeadStages(JdbcSession session, List<TableName> ownTables) throws SQLException {}

  /** Locks with a holder of their own. Nothing is opened before the first is taken. */
  default NamedLocks locks() {
    String table = database().quote(OwnNames.LOCKS);
    return new RowLocks(
        database(),
        session -> {
          if (!exists(session, OwnNames.LOCKS)) {
            Ddl.createShared(
                this, session, OwnNames.LOCKS, "CREATE TABLE " + table + " " + RowLocks.DEFINITION);
          }
          return table;
        });
  }

  /** Locks for a session of a load, which holds them itself if it can. */
  default NamedLocks locksOf(JdbcSession session) {
    return locks();
  }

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
   * @param loads the tables of the stages, in their order. A marker comes last, and has none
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

  /** How many sessions may fill stages at once, outside the transaction. */
  default int maxWriters() {
    return 1;
  }

  default RowSender sender(JdbcSession session, TableName into, JdbcTable load)
      throws SQLException {
    return new InsertSender(
        session,
        rows -> Ddl.insert(database(), "INSERT", into, load, rows),
        1,
        load,
        column -> JavaValues::of);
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

  /** Adds the rows of a query to a table, and returns how many that took. */
  default long insert(JdbcSession session, JdbcTable table, String columns, String query)
      throws SQLException {
    return session.execute(
        "INSERT INTO %s (%s) %s".formatted(database().quote(table.name()), columns, query));
  }

  /** What follows FROM to give a stage's rows to a user's check. */
  default String rowsToCheck(String stage, JdbcTable table) {
    return stage;
  }

  /** Called when a transaction has ended and its sessions are closed. */
  default void ended() {}
}
