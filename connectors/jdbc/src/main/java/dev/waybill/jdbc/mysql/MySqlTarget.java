package dev.waybill.jdbc.mysql;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.jdbc.lock.NamedLocks;
import dev.waybill.jdbc.lock.ServerLocks;
import dev.waybill.jdbc.read.SourceDialect;
import dev.waybill.jdbc.session.JdbcDatabase;
import dev.waybill.jdbc.session.JdbcSession;
import dev.waybill.jdbc.type.JdbcColumn;
import dev.waybill.jdbc.type.JdbcColumnType;
import dev.waybill.jdbc.write.Bookkeeping;
import dev.waybill.jdbc.write.Ddl;
import dev.waybill.jdbc.write.JdbcDdl;
import dev.waybill.jdbc.write.JdbcTable;
import dev.waybill.jdbc.write.MergeSyntax;
import dev.waybill.jdbc.write.OwnNames;
import dev.waybill.jdbc.write.RowSender;
import dev.waybill.jdbc.write.ScratchTable;
import dev.waybill.jdbc.write.TargetDialect;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Writes MySQL and MariaDB through LOAD DATA LOCAL. */
public final class MySqlTarget implements TargetDialect {
  private static final int LONGEST_NAME = 64;

  private static final String IN_TABLE = "table_schema = ? AND table_name = ?";

  private final MySql database;
  private String defaultSchema = "";
  private boolean mariaDb;
  private String keyCollation = "";
  private boolean foldsNames;
  private @Nullable List<Map.Entry<TableName, TableName>> cascades;

  public MySqlTarget(MySql database) {
    this.database = database;
  }

  @Override
  public JdbcDatabase database() {
    return database;
  }

  @Override
  public SourceDialect reader() {
    return new MySqlSource(database);
  }

  @Override
  public void inspect(JdbcSession session) throws SQLException {
    defaultSchema = session.text("SELECT DATABASE()");
    mariaDb = session.text("SELECT VERSION()").contains("MariaDB");
    // The plain binary collation, which alone old servers have, ignores trailing spaces.
    keyCollation =
        session.text(
            "SELECT coalesce(max(collation_name), 'utf8mb4_bin') FROM information_schema.collations WHERE collation_name IN ('utf8mb4_nopad_bin', 'utf8mb4_0900_bin')");
    foldsNames = session.number("SELECT @@lower_case_table_names") != 0;
    if (defaultSchema.isEmpty()) {
      throw new LoadException(
          ErrorCode.UNSUPPORTED_LOCATION,
          "%s names no database; write it as mysql://USER@HOST/DATABASE"
              .formatted(database.location()));
    }
    if (session.number("SELECT @@local_infile") == 0) {
      throw new LoadException(
          ErrorCode.ACCESS_DENIED,
          "%s does not allow LOAD DATA LOCAL, through which rows are sent; have an administrator run SET GLOBAL local_infile = 1"
              .formatted(database.location()));
    }
  }

  @Override
  public int maxNameBytes() {
    return LONGEST_NAME;
  }

  @Override
  public MergeSyntax merges() {
    return new MySqlMerges();
  }

  @Override
  public JdbcDdl ddl() {
    return new MySqlDdl(this, keyCollation);
  }

  @Override
  public String suspendForeignKeys() {
    return "SET foreign_key_checks = 0";
  }

  @Override
  public Bookkeeping bookkeeping() {
    return new MySqlBookkeeping();
  }

  @Override
  public String defaultSchema() {
    return defaultSchema;
  }

  @Override
  public String schemaOf(TableName table) {
    return requireNonNullElse(table.schema(), defaultSchema);
  }

  @Override
  public boolean exists(JdbcSession session, TableName table) throws SQLException {
    return session.number(
            "SELECT count(*) FROM information_schema.tables WHERE " + IN_TABLE,
            schemaOf(table),
            table.name())
        > 0;
  }

  @Override
  public List<JdbcColumn> describe(JdbcSession session, TableName table) throws SQLException {
    List<String> engines =
        session.query(
            "SELECT coalesce(engine, '') FROM information_schema.tables WHERE " + IN_TABLE,
            row -> row.getString(1),
            schemaOf(table),
            table.name());
    if (engines.isEmpty()) {
      return List.of();
    }
    String engine = engines.get(0);
    if (session.number(
            "SELECT count(*) FROM information_schema.engines WHERE engine = ? AND transactions = 'YES' AND savepoints = 'YES'",
            engine)
        == 0) {
      throw new LoadException(
          ErrorCode.TARGET_FAILED,
          engine.isEmpty()
              ? "%s is a view; load into a table".formatted(table)
              : "table %s has the engine %s, which cannot undo a failed load; convert it with ALTER TABLE ... ENGINE=InnoDB"
                  .formatted(table, engine));
    }
    return session.query(
        "SELECT column_name, column_type, is_nullable, column_default, extra, column_comment FROM information_schema.columns WHERE "
            + IN_TABLE
            + " ORDER BY ordinal_position",
        row -> {
          String extra = row.getString(5).toUpperCase(Locale.ROOT);
          boolean counts = extra.contains("AUTO_INCREMENT");
          return JdbcColumn.of(
              row.getString(1),
              MySqlTypes.of(
                  row.getString(2), MySqlComments.zoneIn(row.getString(6)), database.zoneName()),
              row.getString(3).equals("YES") && !counts,
              JdbcColumn.isDefault(row.getString(4)) || counts,
              extra.matches(".*(VIRTUAL|STORED) GENERATED.*"));
        },
        schemaOf(table),
        table.name());
  }

  @Override
  public TableName storedName(JdbcSession session, TableName table) {
    if (!foldsNames) {
      return table;
    }
    String schema = table.schema();
    if (schema != null) {
      schema = statesSchema(table) == null ? defaultSchema : schema.toLowerCase(Locale.ROOT);
    }
    return new TableName(schema, table.name().toLowerCase(Locale.ROOT));
  }

  @Override
  public List<TableName> cascadesTo(JdbcSession session, TableName table) throws SQLException {
    if (cascades == null) {
      cascades =
          session.query(
              "SELECT unique_constraint_schema, referenced_table_name, constraint_schema, table_name FROM information_schema.referential_constraints WHERE delete_rule NOT IN ('RESTRICT', 'NO ACTION')",
              row ->
                  Map.entry(
                      new TableName(row.getString(1), row.getString(2)),
                      new TableName(row.getString(3), row.getString(4))));
    }
    String parent = new TableName(schemaOf(table), table.name()).toString();
    return cascades.stream()
        .filter(
            key ->
                key.getKey().toString().equalsIgnoreCase(parent)
                    && !key.getValue().equals(key.getKey()))
        .map(Map.Entry::getValue)
        .map(
            child ->
                schemaOf(table).equals(child.schema()) ? new TableName(null, child.name()) : child)
        .toList();
  }

  @Override
  public JdbcColumnType typeFor(DataType source, boolean key, TableRequest table) {
    JdbcColumnType type = MySqlTypes.forNew(source, key, table, mariaDb, keyCollation);
    // An existing table may have another character set as its default.
    return table.existing() != null && type.name().matches("(LONGTEXT|(VAR)?CHAR)[^ ]*")
        ? type.followedBy("CHARACTER SET utf8mb4")
        : type;
  }

  @Override
  public boolean keepsNegativeZero() {
    return !mariaDb;
  }

  @Override
  public boolean indexesLongText() {
    return true;
  }

  @Override
  public DataType delivered(DataType source, JdbcColumn column) {
    return MySqlTypes.delivered(source, column);
  }

  @Override
  public @Nullable String notice(DataType source, JdbcColumn column) {
    return source.kind() == TypeKind.TIMESTAMPTZ && !column.typeName().startsWith("timestamp")
        ? "is a DATETIME that holds the time in %s, as a TIMESTAMP ends in 2038"
            .formatted(database.zoneName())
        : null;
  }

  @Override
  public @Nullable String createSchema(JdbcSession session, String schema) throws SQLException {
    return session.number(
                "SELECT count(*) FROM information_schema.schemata WHERE schema_name = ?", schema)
            > 0
        ? null
        : "CREATE DATABASE IF NOT EXISTS " + database.quote(schema);
  }

  @Override
  public List<String> createTable(TableName name, List<JdbcColumn> columns, TableRequest request) {
    String table =
        Ddl.createTable(
            database, name, columns, request, column -> MySqlComments.clause(database, column));
    // The index goes inside the brackets, as one statement may have to create and fill the table.
    return List.of(
        table.substring(0, table.length() - 1)
            + MySqlIndexes.clause(database, Ddl.newIndex(columns, request))
            + ")"
            + MySql.TABLE_OPTIONS
            + MySqlComments.clause(database, request.comment()));
  }

  @Override
  public String addColumn(TableName table, JdbcColumn column, DataType source) {
    return TargetDialect.super.addColumn(table, column, source)
        + MySqlComments.clause(database, Column.of(column.name(), source));
  }

  @Override
  public @Nullable WiderColumn widen(
      JdbcSession session, TableRequest request, JdbcColumn column, DataType type)
      throws SQLException {
    JdbcColumnType wider = MySqlTypes.widened(column, type, widerType(request, column, type));
    if (column.holdsText()) {
      wider =
          wider.followedBy(
              MySqlAlterations.characterSet(
                  session, schemaOf(request.name()), request.name().name(), column));
    }
    String statement =
        MySqlAlterations.modify(
            database, session, request.name(), column, wider.name(), column.nullable());
    return statement == null ? null : new WiderColumn(column.withType(wider), statement);
  }

  /** A key that becomes text must still fit its index. */
  private JdbcColumnType widerType(TableRequest request, JdbcColumn column, DataType type) {
    if (column.holdsText()) {
      return MySqlTypes.forNew(type, false, request, mariaDb, keyCollation);
    }
    boolean key =
        request.mergeKey().contains(column.name())
            || requireNonNull(request.existing()).primaryKey().contains(column.name());
    return typeFor(type, key, request);
  }

  @Override
  public String allowNull(JdbcSession session, TableName table, JdbcColumn column)
      throws SQLException {
    return requireNonNull(
        MySqlAlterations.modify(database, session, table, column, null, /* nullable= */ true));
  }

  @Override
  public boolean keepsComment(String text) {
    return MySqlComments.stored(text).equals(text);
  }

  @Override
  public boolean hasTransactionalDdl() {
    return false;
  }

  /** The index keeps a join with a table that has none from comparing every pair of rows. */
  @Override
  public List<String> createScratch(ScratchTable scratch) {
    String defined =
        scratch.defined().stream().map(column -> column + " NULL").collect(joining(", "))
            + MySqlIndexes.clause(database, scratch.key());
    String copied =
        scratch.copied().isEmpty()
            ? ""
            : " SELECT %s FROM %s WHERE %s LIMIT 0"
                .formatted(
                    scratch.selectList(database), scratch.from(database), MySql.LOGGED_AS_ROWS);
    return List.of(
        (scratch.lasting() ? "CREATE TABLE " : "CREATE TEMPORARY TABLE ")
            + database.quote(scratch.name())
            + (defined.isEmpty() ? "" : " (" + defined + ")")
            + MySql.TABLE_OPTIONS
            + copied);
  }

  /** A copy would keep ON UPDATE CURRENT_TIMESTAMP, and so change when a merge marks its row. */
  @Override
  public boolean isCopiedToScratch(JdbcColumn column) {
    return !column.typeName().matches("(timestamp|datetime).*");
  }

  @Override
  public boolean hasTemporaryScratch() {
    return true;
  }

  @Override
  public List<TableName> ownTables(JdbcSession session) throws SQLException {
    return session.query(
        "SELECT table_schema, table_name FROM information_schema.tables WHERE table_name LIKE 'waybill%' OR table_name LIKE '"
            + OwnNames.KEPT
            + "%'",
        row -> new TableName(row.getString(1), row.getString(2)));
  }

  @Override
  public void dropDeadStages(JdbcSession session, List<TableName> ownTables) throws SQLException {
    new MySqlLocks(session).dropDeadStages(database, ownTables);
  }

  @Override
  public NamedLocks locks() {
    return new ServerLocks(database, MySqlLocks::new);
  }

  @Override
  public NamedLocks locksOf(JdbcSession session) {
    return new MySqlLocks(session);
  }

  @Override
  public List<String> rename(Map<TableName, TableName> tables) {
    return List.of(
        tables.entrySet().stream()
            .map(
                table -> database.quote(table.getKey()) + " TO " + database.quote(table.getValue()))
            .collect(joining(", ", "RENAME TABLE ", "")));
  }

  /**
   * A replica that takes tables by name has no stage to rename, and would stop. So where there are
   * replicas a table is created from its stage. Only a rename publishes several at once.
   */
  @Override
  public List<String> publish(
      JdbcSession session, Map<TableName, TableName> tables, List<JdbcTable> loads)
      throws SQLException {
    if (loads.size() != 1 || !sendsRowsToReplicas(session)) {
      return rename(tables);
    }
    JdbcTable load = loads.get(0);
    Map<TableName, TableName> marker = new LinkedHashMap<>(tables);
    TableName stage = tables.keySet().iterator().next();
    marker.remove(stage);
    // The server runs a block to its end, even if this process is killed.
    StringJoiner block = new StringJoiner("; ", "BEGIN NOT ATOMIC ", "; END");
    block.add(
        "%s SELECT * FROM %s %s"
            .formatted(
                createTable(load.name(), load.storedColumns(), load.request()).get(0),
                database.quote(stage),
                "WHERE " + MySql.LOGGED_AS_ROWS));
    if (!marker.isEmpty()) {
      rename(marker).forEach(block::add);
    }
    return List.of(block.add("DROP TABLE IF EXISTS " + database.quote(stage)).toString());
  }

  private boolean sendsRowsToReplicas(JdbcSession session) throws SQLException {
    return mariaDb
        && session.number(
                "SELECT count(*) FROM information_schema.global_status WHERE @@log_bin AND @@binlog_format <> 'STATEMENT' AND variable_name IN ('SLAVE_CONNECTIONS', 'SLAVES_CONNECTED') AND variable_value > 0")
            > 0;
  }

  @Override
  public void dropEmptySchema(JdbcSession session, String schema) throws SQLException {
    if (session.number(
            "SELECT (SELECT count(*) FROM information_schema.tables WHERE table_schema = ?) + (SELECT count(*) FROM information_schema.routines WHERE routine_schema = ?)",
            schema,
            schema)
        == 0) {
      session.execute("DROP DATABASE " + database.quote(schema));
    }
  }

  @Override
  public boolean renamesAtOnce() {
    return true;
  }

  @Override
  public int maxWriters() {
    return database.context().jobs();
  }

  @Override
  public RowSender sender(JdbcSession session, TableName into, JdbcTable load) {
    return new LoadDataSender(database, session, into, load);
  }

  /** The count of a DELETE leaves out the rows that go by a foreign key of the table to itself. */
  @Override
  public long deleteAll(JdbcSession session, TableName table) throws SQLException {
    TableName whole = new TableName(schemaOf(table), table.name());
    long counted =
        requireNonNull(cascades).contains(Map.entry(whole, whole))
            ? session.number("SELECT count(*) FROM %s FOR UPDATE".formatted(database.quote(table)))
            : 0;
    return Math.max(counted, TargetDialect.super.deleteAll(session, table));
  }

  @Override
  public long insert(JdbcSession session, JdbcTable table, String columns, String query)
      throws SQLException {
    return TargetDialect.super.insert(
        session,
        table,
        columns,
        "SELECT * FROM (%s) staged WHERE %s".formatted(query, MySql.LOGGED_AS_ROWS));
  }

  @Override
  public List<String> primaryKey(JdbcSession session, TableName table) throws SQLException {
    return session.query(
        "SELECT column_name FROM information_schema.statistics WHERE "
            + IN_TABLE
            + " AND index_name = 'PRIMARY' ORDER BY seq_in_index",
        row -> row.getString(1),
        schemaOf(table),
        table.name());
  }

  @Override
  public String identity(TableName table) {
    String name = new TableName(schemaOf(table), table.name()).toString();
    return foldsNames ? name.toLowerCase(Locale.ROOT) : name;
  }
}
