package dev.waybill.jdbc.oracle;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.type.DataType;
import dev.waybill.jdbc.session.JdbcDatabase;
import dev.waybill.jdbc.session.JdbcSession;
import dev.waybill.jdbc.type.JdbcColumn;
import dev.waybill.jdbc.type.JdbcColumnType;
import dev.waybill.jdbc.type.ValueRules;
import dev.waybill.jdbc.write.Bookkeeping;
import dev.waybill.jdbc.write.Ddl;
import dev.waybill.jdbc.write.MergeSyntax;
import dev.waybill.jdbc.write.OwnNames;
import dev.waybill.jdbc.write.TargetDialect;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes Oracle through batched INSERTs. */
public final class OracleTarget implements TargetDialect {
  private static final int LONGEST_NAME = 128;

  private final Oracle database;
  private String defaultSchema = "";
  private boolean unicode = true;

  public OracleTarget(Oracle database) {
    this.database = database;
  }

  @Override
  public JdbcDatabase database() {
    return database;
  }

  @Override
  public OracleSource reader() {
    return new OracleSource(database);
  }

  @Override
  public void inspect(JdbcSession session) throws SQLException {
    defaultSchema = reader().defaultSchema(session);
    unicode =
        session
            .text("SELECT value FROM nls_database_parameters WHERE parameter = 'NLS_CHARACTERSET'")
            .contains("UTF8");
  }

  @Override
  public int maxNameBytes() {
    return LONGEST_NAME;
  }

  @Override
  public MergeSyntax merges() {
    return new OracleMerges();
  }

  @Override
  public Bookkeeping bookkeeping() {
    return new OracleBookkeeping();
  }

  @Override
  public String defaultSchema() {
    return defaultSchema;
  }

  @Override
  public List<TableName> ownTables(JdbcSession session) throws SQLException {
    return session.query(
        "SELECT owner, table_name FROM all_tables WHERE table_name LIKE ?",
        row -> new TableName(row.getString(1), row.getString(2)),
        OwnNames.KEPT + "%");
  }

  @Override
  public String spell(String name) {
    // No name can hold a double quote, not even doubled.
    return Ddl.upperCased(name.replace('"', '_'));
  }

  @Override
  public List<JdbcColumn> describe(JdbcSession session, TableName table) throws SQLException {
    return session.query(
        """
        SELECT column_name, data_type, data_precision, data_scale, nullable, default_length, identity_column, virtual_column, char_length
        FROM all_tab_cols WHERE owner = ? AND table_name = ? AND user_generated = 'YES' ORDER BY internal_column_id""",
        row ->
            JdbcColumn.of(
                row.getString(1),
                inCharacterSet(
                    OracleTypes.of(
                            row.getString(2),
                            row.getObject(3, Integer.class),
                            row.getObject(4, Integer.class))
                        .withLength(row.getString(2).equals("VARCHAR2") ? row.getInt(9) : 0)),
                row.getString(5).equals("Y"),
                row.getInt(6) > 0 || row.getString(7).equals("YES"),
                row.getString(8).equals("YES")),
        requireNonNull(schemaOf(table)),
        table.name());
  }

  /** A database of another character set replaces what it lacks, and says nothing. */
  private JdbcColumnType inCharacterSet(JdbcColumnType type) {
    return unicode || !DataType.VARCHAR.equals(type.held())
        ? type
        : new JdbcColumnType(
            type.name(),
            type.held(),
            type.rule()
                .and(
                    ValueRules.text(
                        text -> text.chars().allMatch(unit -> unit < 0x80),
                        "is not ASCII, and the database's character set is not Unicode; load into an AL32UTF8 database")),
            type.length());
  }

  @Override
  public JdbcColumnType typeFor(DataType source, boolean key, TableRequest table) {
    return inCharacterSet(OracleTypes.forNew(source, key));
  }

  /** A schema is a user, and making one is not a load's business. */
  @Override
  public @Nullable String createSchema(JdbcSession session, String schema) throws SQLException {
    if (session.number("SELECT count(*) FROM all_users WHERE username = ?", schema) == 0) {
      throw new LoadException(
          ErrorCode.TARGET_FAILED,
          "there is no schema %s in %s; create that user, or name another with --table"
              .formatted(Texts.quote(schema), database.location()));
    }
    return null;
  }

  @Override
  public List<String> createTable(TableName name, List<JdbcColumn> columns, TableRequest request) {
    return Stream.concat(
            TargetDialect.super.createTable(name, columns, request).stream(),
            Ddl.comments(database, name, columns, request).stream())
        .toList();
  }

  @Override
  public String addClause() {
    return "ADD";
  }

  /** MODIFY keeps what it does not name. */
  @Override
  public @Nullable WiderColumn widen(
      JdbcSession session, TableRequest request, JdbcColumn column, DataType type) {
    JdbcColumnType wider = OracleTypes.widened(column, type);
    return wider == null
        ? null
        : new WiderColumn(
            column.withType(inCharacterSet(wider)),
            "ALTER TABLE %s MODIFY %s %s"
                .formatted(
                    database.quote(request.name()), database.quote(column.name()), wider.name()));
  }

  /** Oracle grants by table, and a user can seldom create one in another's schema. */
  @Override
  public TableName scratchName(TableName table, String name) {
    return new TableName(null, name);
  }

  /** For the same reason. */
  @Override
  public @Nullable String statesSchema(TableName table) {
    return null;
  }

  @Override
  public boolean hasTransactionalDdl() {
    return false;
  }

  @Override
  public String allowNull(JdbcSession session, TableName table, JdbcColumn column) {
    return "ALTER TABLE %s MODIFY %s NULL"
        .formatted(database.quote(table), database.quote(column.name()));
  }
}
