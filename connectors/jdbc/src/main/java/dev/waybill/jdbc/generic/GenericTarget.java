package dev.waybill.jdbc.generic;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.connector.RowReader;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.type.DataType;
import dev.waybill.jdbc.read.SourceDialect;
import dev.waybill.jdbc.session.JdbcDatabase;
import dev.waybill.jdbc.session.JdbcSession;
import dev.waybill.jdbc.type.JdbcColumn;
import dev.waybill.jdbc.type.JdbcColumnType;
import dev.waybill.jdbc.write.Bookkeeping;
import dev.waybill.jdbc.write.Ddl;
import dev.waybill.jdbc.write.TargetDialect;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes through batched INSERTs, by what the driver says of its database. */
public final class GenericTarget implements TargetDialect {
  private final GenericDatabase database;
  private @Nullable GenericTypes types;
  private @Nullable String defaultSchema;
  private boolean upperCase;
  private boolean transactionalDdl;
  private int maxNameBytes;

  public GenericTarget(GenericDatabase database) {
    this.database = database;
  }

  @Override
  public JdbcDatabase database() {
    return database;
  }

  @Override
  public SourceDialect reader() {
    return new GenericSource(database);
  }

  @Override
  public void inspect(JdbcSession session) throws SQLException {
    DatabaseMetaData metadata = session.connection().getMetaData();
    if (!metadata.supportsTransactions()) {
      throw new LoadException(
          ErrorCode.UNSUPPORTED_LOCATION,
          "%s has no transactions, so it cannot undo a failed load; write files, and import those"
              .formatted(database.location()));
    }
    types = new GenericTypes(metadata);
    defaultSchema = session.connection().getSchema();
    upperCase = metadata.storesUpperCaseIdentifiers();
    transactionalDdl =
        metadata.supportsDataDefinitionAndDataManipulationTransactions()
            && !metadata.dataDefinitionCausesTransactionCommit();
    maxNameBytes =
        IntStream.of(metadata.getMaxTableNameLength(), metadata.getMaxColumnNameLength())
            .filter(length -> length > 0)
            .min()
            .orElse(Integer.MAX_VALUE);
  }

  @Override
  public int maxNameBytes() {
    return maxNameBytes;
  }

  @Override
  public String spell(String name) {
    return upperCase ? Ddl.upperCased(name) : name;
  }

  @Override
  public @Nullable String defaultSchema() {
    return defaultSchema;
  }

  @Override
  public Bookkeeping bookkeeping() {
    return requireNonNull(types);
  }

  @Override
  public List<JdbcColumn> describe(JdbcSession session, TableName table) throws SQLException {
    Connection connection = session.connection();
    String schema = schemaOf(table);
    List<JdbcColumn> columns = new ArrayList<>();
    // Names are taken as patterns, in which only a wildcard is sure to match a backslash.
    try (ResultSet row =
        connection
            .getMetaData()
            .getColumns(connection.getCatalog(), schema, table.name().replace('\\', '_'), "%")) {
      while (row.next()) {
        if (table.name().equals(row.getString("TABLE_NAME"))
            && (schema == null || schema.equals(row.getString("TABLE_SCHEM")))) {
          boolean counts = "YES".equals(row.getString("IS_AUTOINCREMENT"));
          JdbcColumnType type =
              GenericTypes.of(
                  row.getString("TYPE_NAME"),
                  row.getInt("DATA_TYPE"),
                  row.getInt("COLUMN_SIZE"),
                  row.getInt("DECIMAL_DIGITS"));
          columns.add(
              JdbcColumn.of(
                  row.getString("COLUMN_NAME"),
                  type,
                  row.getInt("NULLABLE") != DatabaseMetaData.columnNoNulls && !counts,
                  JdbcColumn.isDefault(row.getString("COLUMN_DEF")) || counts,
                  !counts && "YES".equals(row.getString("IS_GENERATEDCOLUMN"))));
        }
      }
    }
    return columns;
  }

  @Override
  public JdbcColumnType typeFor(DataType source, boolean key, TableRequest table) {
    return requireNonNull(types).forNew(source, key);
  }

  @Override
  public @Nullable String createSchema(JdbcSession session, String schema) throws SQLException {
    return RowReader.readAll(
                session.connection().getMetaData().getSchemas(),
                row -> row.getString("TABLE_SCHEM"))
            .contains(schema)
        ? null
        : "CREATE SCHEMA " + database.quote(schema);
  }

  @Override
  public boolean hasTransactionalDdl() {
    return transactionalDdl;
  }
}
