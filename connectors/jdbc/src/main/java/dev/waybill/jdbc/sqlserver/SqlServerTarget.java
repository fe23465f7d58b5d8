package dev.waybill.jdbc.sqlserver;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.jdbc.lock.NamedLocks;
import dev.waybill.jdbc.lock.ServerLocks;
import dev.waybill.jdbc.read.SourceDialect;
import dev.waybill.jdbc.session.JdbcDatabase;
import dev.waybill.jdbc.session.JdbcSession;
import dev.waybill.jdbc.type.JdbcColumn;
import dev.waybill.jdbc.type.JdbcColumnType;
import dev.waybill.jdbc.write.Bookkeeping;
import dev.waybill.jdbc.write.Ddl;
import dev.waybill.jdbc.write.JdbcTable;
import dev.waybill.jdbc.write.MergeSyntax;
import dev.waybill.jdbc.write.RowSender;
import dev.waybill.jdbc.write.TargetDialect;
import dev.waybill.kit.sql.dialect.TableWork;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes SQL Server through the driver's bulk copy, in one transaction. */
public final class SqlServerTarget implements TargetDialect {
  private static final int LONGEST_NAME = 128;
  private static final int LONGEST_COMMENT = 3700;

  private final SqlServer database;
  private String defaultSchema = "dbo";

  public SqlServerTarget(SqlServer database) {
    this.database = database;
  }

  @Override
  public JdbcDatabase database() {
    return database;
  }

  @Override
  public SourceDialect reader() {
    return new SqlServerSource(database);
  }

  @Override
  public void inspect(JdbcSession session) throws SQLException {
    defaultSchema = session.text("SELECT SCHEMA_NAME()");
  }

  @Override
  public int maxNameBytes() {
    return LONGEST_NAME;
  }

  @Override
  public MergeSyntax merges() {
    return new SqlServerMerges();
  }

  @Override
  public Bookkeeping bookkeeping() {
    return new SqlServerBookkeeping();
  }

  @Override
  public String defaultSchema() {
    return defaultSchema;
  }

  @Override
  public NamedLocks locks() {
    return new ServerLocks(database, ApplicationLocks::new);
  }

  @Override
  public NamedLocks locksOf(JdbcSession session) {
    return new ApplicationLocks(session);
  }

  /** Most databases ignore the letter case of names. */
  @Override
  public TableName storedName(JdbcSession session, TableName table) throws SQLException {
    return session
        .query(
            "SELECT SCHEMA_NAME(schema_id), name FROM sys.tables WHERE object_id = OBJECT_ID(?)",
            row ->
                new TableName(table.schema() == null ? null : row.getString(1), row.getString(2)),
            database.quote(table))
        .get(0);
  }

  @Override
  public List<JdbcColumn> describe(JdbcSession session, TableName table) throws SQLException {
    return session.query(
        """
        SELECT name, coalesce(TYPE_NAME(system_type_id), TYPE_NAME(user_type_id)),
          CASE WHEN precision > 0 THEN precision ELSE COLUMNPROPERTY(object_id, name, 'charmaxlen') END,
          scale, CAST(COLLATIONPROPERTY(collation_name, 'CodePage') AS int), is_nullable,
          CASE WHEN default_object_id <> 0 OR is_identity = 1 THEN 1 ELSE 0 END,
          CASE WHEN is_computed = 1 OR generated_always_type <> 0 OR system_type_id = 189 THEN 1 ELSE 0 END
        FROM sys.columns WHERE object_id = OBJECT_ID(?, 'U') ORDER BY column_id""",
        row ->
            JdbcColumn.of(
                row.getString(1),
                SqlServerTypes.of(row.getString(2), row.getInt(3), row.getInt(4), row.getInt(5)),
                row.getBoolean(6),
                row.getBoolean(7),
                row.getBoolean(8)),
        database.quote(table));
  }

  @Override
  public List<TableName> cascadesTo(JdbcSession session, TableName table) throws SQLException {
    return session.query(
        "SELECT nullif(OBJECT_SCHEMA_NAME(parent_object_id), OBJECT_SCHEMA_NAME(referenced_object_id)), OBJECT_NAME(parent_object_id) FROM sys.foreign_keys WHERE referenced_object_id = OBJECT_ID(?) AND parent_object_id <> referenced_object_id AND delete_referential_action <> 0 AND is_disabled = 0",
        row -> new TableName(row.getString(1), row.getString(2)),
        database.quote(table));
  }

  @Override
  public JdbcColumnType typeFor(DataType source, boolean key, TableRequest table) {
    return SqlServerTypes.forNew(
        source, key, Math.max(table.primaryKey().size(), TableWork.of(table).newIndex().size()));
  }

  @Override
  public boolean keepsNegativeZero() {
    return true;
  }

  @Override
  public String addClause() {
    return "ADD";
  }

  /** ALTER COLUMN resets the collation and NOT NULL unless it repeats them. */
  @Override
  public WiderColumn widen(
      JdbcSession session, TableRequest request, JdbcColumn column, DataType type)
      throws SQLException {
    JdbcColumnType wider =
        column.holdsText()
            ? unlimited(session, request.name(), column)
            : typeFor(type, false, request);
    return new WiderColumn(
        column.withType(wider),
        "ALTER TABLE %s ALTER COLUMN %s %s %s"
            .formatted(
                database.quote(request.name()),
                database.quote(column.name()),
                wider.name(),
                column.nullable() ? "NULL" : "NOT NULL"));
  }

  /** ALTER COLUMN resets a collation that it does not repeat. */
  @Override
  public String allowNull(JdbcSession session, TableName table, JdbcColumn column)
      throws SQLException {
    String type =
        session
            .query(
                "SELECT CONCAT(system_type_name, ' COLLATE ' + collation_name) FROM sys.dm_exec_describe_first_result_set(?, NULL, 0)",
                row -> row.getString(1),
                "SELECT %s FROM %s".formatted(database.quote(column.name()), database.quote(table)))
            .get(0);
    return "ALTER TABLE %s ALTER COLUMN %s %s NULL"
        .formatted(database.quote(table), database.quote(column.name()), type);
  }

  private JdbcColumnType unlimited(JdbcSession session, TableName table, JdbcColumn text)
      throws SQLException {
    return session
        .query(
            "SELECT TYPE_NAME(system_type_id), CAST(COLLATIONPROPERTY(collation_name, 'CodePage') AS int), collation_name FROM sys.columns WHERE object_id = OBJECT_ID(?) AND name = ?",
            row ->
                SqlServerTypes.of(row.getString(1), SqlServerTypes.UNLIMITED, 0, row.getInt(2))
                    .followedBy("COLLATE " + row.getString(3)),
            database.quote(table),
            text.name())
        .get(0);
  }

  /** The new name is taken as it is, without a schema or brackets. */
  @Override
  public List<String> rename(Map<TableName, TableName> tables) {
    return tables.entrySet().stream()
        .map(
            table ->
                "EXEC sys.sp_rename %s, %s"
                    .formatted(
                        database.literal(database.quote(table.getKey())),
                        database.literal(table.getValue().name())))
        .toList();
  }

  @Override
  public @Nullable String createSchema(JdbcSession session, String schema) throws SQLException {
    return session.number("SELECT count(*) FROM sys.schemas WHERE name = ?", schema) > 0
        ? null
        : "CREATE SCHEMA " + database.quote(schema);
  }

  @Override
  public List<String> createTable(TableName name, List<JdbcColumn> columns, TableRequest request) {
    List<String> statements =
        new ArrayList<>(TargetDialect.super.createTable(name, columns, request));
    if (request.comment() != null) {
      statements.add(comment(name, request.comment()));
    }
    for (Column column : request.columns()) {
      if (column.comment() != null) {
        statements.add(
            comment(name, column.comment()) + ", 'COLUMN', " + database.literal(column.name()));
      }
    }
    return statements;
  }

  private String comment(TableName table, String text) {
    return "EXEC sys.sp_addextendedproperty 'MS_Description', %s, 'SCHEMA', %s, 'TABLE', %s"
        .formatted(
            database.literal(Texts.shorten(text, LONGEST_COMMENT)),
            database.literal(requireNonNullElse(table.schema(), defaultSchema)),
            database.literal(table.name()));
  }

  @Override
  public boolean keepsComment(String text) {
    return text.length() <= LONGEST_COMMENT;
  }

  @Override
  public boolean hasTransactionalDdl() {
    return true;
  }

  @Override
  public TableName scratchName(TableName table, String name) {
    return new TableName(null, "#" + name);
  }

  @Override
  public String copyColumns(String table, String selectList, String from) {
    return "SELECT TOP 0 %s INTO %s FROM %s".formatted(selectList, table, from);
  }

  @Override
  public boolean hasTemporaryScratch() {
    return true;
  }

  /** The first count that the driver gives may be that of a trigger's statement. */
  @Override
  public long deleteAll(JdbcSession session, TableName table) throws SQLException {
    long rows = session.number(lockedCount(table));
    session.execute(Ddl.deleteAll(database, table));
    return rows;
  }

  @Override
  public long insert(JdbcSession session, JdbcTable load, String columns, String query)
      throws SQLException {
    long before = session.number(lockedCount(load.name()));
    String table = database.quote(load.name());
    boolean identity = suppliesIdentity(session, load.name(), load);
    if (identity) {
      session.execute("SET IDENTITY_INSERT " + table + " ON");
    }
    TargetDialect.super.insert(session, load, columns, query);
    if (identity) {
      session.execute("SET IDENTITY_INSERT " + table + " OFF");
    }
    return session.number(lockedCount(load.name())) - before;
  }

  @Override
  public RowSender sender(JdbcSession session, TableName into, JdbcTable load) throws SQLException {
    return new BulkCopySender(database, session, into, load, suppliesIdentity(session, into, load));
  }

  private boolean suppliesIdentity(JdbcSession session, TableName table, JdbcTable load)
      throws SQLException {
    return session
        .query(
            "SELECT name FROM sys.identity_columns WHERE object_id = OBJECT_ID(?)",
            row -> row.getString(1),
            database.quote(table))
        .stream()
        .anyMatch(load.columnNames()::contains);
  }

  /** The driver does not pass on a bulk copy's count. */
  @Override
  public String lockedCount(TableName table) {
    return "SELECT count_big(*) FROM %s WITH (TABLOCKX, HOLDLOCK)".formatted(database.quote(table));
  }
}
