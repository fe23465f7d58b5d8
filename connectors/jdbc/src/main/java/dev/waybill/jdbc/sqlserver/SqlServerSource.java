package dev.waybill.jdbc.sqlserver;

import dev.waybill.api.TableName;
import dev.waybill.api.schema.DatabaseSchema;
import dev.waybill.api.source.TableSelection;
import dev.waybill.api.source.View;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.jdbc.read.Decoding;
import dev.waybill.jdbc.read.Decodings;
import dev.waybill.jdbc.read.JdbcListedTable;
import dev.waybill.jdbc.read.ListedColumn;
import dev.waybill.jdbc.read.ResultColumn;
import dev.waybill.jdbc.read.SourceDialect;
import dev.waybill.jdbc.read.StandardTypes;
import dev.waybill.jdbc.session.JdbcDatabase;
import dev.waybill.jdbc.session.JdbcSession;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads SQL Server, on a snapshot where the database allows one. */
public final class SqlServerSource implements SourceDialect {
  /** The driver's own isolation level. */
  private static final int SNAPSHOT = 0x1000;

  private static final String OBJECTS = "o.type IN ('U', 'V') AND o.is_ms_shipped = 0";
  private static final String COMMENT =
      "LEFT JOIN sys.extended_properties e ON e.class = 1 AND e.name = 'MS_Description' AND e.major_id = o.object_id AND e.minor_id = ";

  private final SqlServer database;

  public SqlServerSource(SqlServer database) {
    this.database = database;
  }

  @Override
  public JdbcDatabase database() {
    return database;
  }

  @Override
  public String defaultSchema(JdbcSession session) throws SQLException {
    return session.text("SELECT SCHEMA_NAME()");
  }

  @Override
  public List<JdbcListedTable> tables(JdbcSession session, boolean everySchema)
      throws SQLException {
    return session.query(
        """
        SELECT SCHEMA_NAME(o.schema_id), o.name, CASE o.type WHEN 'V' THEN 1 ELSE 0 END,
          (SELECT sum(a.data_pages) * 8192 FROM sys.partitions p
           JOIN sys.allocation_units a ON a.container_id = p.partition_id
           WHERE p.object_id = o.object_id AND p.index_id < 2),
          CAST(e.value AS nvarchar(max))
        FROM sys.objects o %s0 WHERE %s ORDER BY 1, 2"""
            .formatted(COMMENT, OBJECTS),
        row ->
            new JdbcListedTable(
                new TableName(row.getString(1), row.getString(2)),
                row.getBoolean(3),
                row.getLong(4),
                row.getString(5),
                null));
  }

  @Override
  public List<ListedColumn> columns(JdbcSession session, List<TableName> tables)
      throws SQLException {
    return session.query(
        """
        SELECT SCHEMA_NAME(o.schema_id), o.name, c.name, c.is_nullable, CAST(e.value AS nvarchar(max)), k.key_ordinal
        FROM sys.objects o JOIN sys.columns c ON c.object_id = o.object_id %sc.column_id
        LEFT JOIN sys.indexes i ON i.object_id = o.object_id AND i.is_primary_key = 1
        LEFT JOIN sys.index_columns k ON k.object_id = i.object_id AND k.index_id = i.index_id AND k.column_id = c.column_id
        WHERE %s ORDER BY o.object_id, c.column_id"""
            .formatted(COMMENT, OBJECTS),
        ListedColumn::of);
  }

  @Override
  public View begin(JdbcSession session, List<TableName> tables) throws SQLException {
    boolean snapshots =
        session.number("SELECT snapshot_isolation_state FROM sys.databases WHERE name = DB_NAME()")
            == 1;
    if (snapshots) {
      session.connection().setTransactionIsolation(SNAPSHOT);
    }
    session.connection().setAutoCommit(false);
    return new View(
        false,
        snapshots
            ? null
            : "the database does not allow snapshot isolation, so rows that change during the load may not be of one moment; turn it on with ALTER DATABASE ... SET ALLOW_SNAPSHOT_ISOLATION ON");
  }

  @Override
  public boolean drainsOnClose() {
    return true;
  }

  @Override
  public DatabaseSchema schema(
      JdbcSession session,
      List<TableName> tables,
      TableSelection selection,
      @Nullable String targetSystem)
      throws SQLException {
    return new SqlServerCatalog()
        .read(session, tables, defaultSchema(session), selection, targetSystem);
  }

  @Override
  public List<Decoding> decodings(ResultColumn column) {
    return switch (column.typeName()) {
      case "TINYINT" -> List.of(Decodings.integer(TypeKind.UTINYINT));
      case "SMALLINT" -> List.of(Decodings.integer(TypeKind.SMALLINT));
      case "INT" -> List.of(Decodings.integer(TypeKind.INTEGER));
      case "BIGINT" -> List.of(Decodings.integer(TypeKind.BIGINT));
      case "MONEY" -> StandardTypes.decimal(19, 4);
      case "SMALLMONEY" -> StandardTypes.decimal(10, 4);
      case "UNIQUEIDENTIFIER" -> StandardTypes.uuid();
      case "DATETIME", "SMALLDATETIME" ->
          StandardTypes.timestamp(
              TypeKind.TIMESTAMP, DataType.MICROSECONDS, Decodings.as(LocalDateTime.class));
      // The driver's objects for this type pass through the Julian calendar, and its text does not.
      case "DATETIMEOFFSET" ->
          StandardTypes.instant(
              column.scale(),
              Decodings.map(
                  ResultSet::getString,
                  text -> OffsetDateTime.parse(text.replaceFirst(" ", "T").replace(" ", ""))));
      case "XML" -> StandardTypes.text(DataType.VARCHAR);
      case "JSON" -> StandardTypes.text(DataType.JSON);
      case "GEOMETRY", "GEOGRAPHY", "HIERARCHYID", "SQL_VARIANT" -> List.of();
      default -> StandardTypes.decodings(column);
    };
  }

  /** These types read ISO 8601 in every language. */
  @Override
  public String timeLiteral(ResultColumn column, TypeKind kind, String text) {
    String type =
        switch (kind) {
          case DATE -> "date";
          case TIMESTAMPTZ -> "datetimeoffset";
          default -> "datetime2";
        };
    return "CAST('%s' AS %s)".formatted(text, type);
  }
}
