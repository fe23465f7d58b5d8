package dev.waybill.jdbc.oracle;

import static java.util.Objects.requireNonNullElse;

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
import dev.waybill.jdbc.write.Ddl;
import dev.waybill.jdbc.write.ForeignKeys;
import dev.waybill.jdbc.write.JdbcTable;
import dev.waybill.jdbc.write.TargetDialect;
import java.sql.SQLException;
import java.util.List;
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
  public String spell(String name) {
    // No name can hold a double quote, not even doubled.
    return Ddl.upperCased(name.replace('"', '_'));
  }

  @Override
  public List<JdbcColumn> describe(JdbcSession session, TableName table) throws SQLException {
    return session.query(
        """
        SELECT column_name, data_type, data_precision, data_scale, nullable, default_length, identity_column, virtual_column
        FROM all_tab_cols WHERE owner = ? AND table_name = ? AND user_generated = 'YES' ORDER BY internal_column_id""",
        row ->
            JdbcColumn.of(
                row.getString(1),
                inCharacterSet(
                    OracleTypes.of(
                        row.getString(2),
                        row.getObject(3, Integer.class),
                        row.getObject(4, Integer.class))),
                row.getString(5).equals("Y"),
                row.getInt(6) > 0 || row.getString(7).equals("YES"),
                row.getString(8).equals("YES")),
        requireNonNullElse(table.schema(), defaultSchema),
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
                        "is not ASCII, and the database's character set is not Unicode; load into an AL32UTF8 database")));
  }

  @Override
  public List<TableName> cascadesTo(JdbcSession session, TableName table) throws SQLException {
    return ForeignKeys.cascading(
        session, requireNonNullElse(table.schema(), defaultSchema), table.name());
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
    return Ddl.createWithComments(database, name, columns, request);
  }

  /** Oracle grants by table, and a user can seldom create one in another's schema. */
  @Override
  public @Nullable String scratchSchema(JdbcTable load) {
    return null;
  }

  @Override
  public boolean hasTransactionalDdl() {
    return false;
  }
}
