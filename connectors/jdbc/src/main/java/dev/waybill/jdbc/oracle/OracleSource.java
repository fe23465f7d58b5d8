package dev.waybill.jdbc.oracle;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.TableName;
import dev.waybill.api.schema.DatabaseSchema;
import dev.waybill.api.source.TableSelection;
import dev.waybill.api.source.View;
import dev.waybill.api.type.Column;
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
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads Oracle as of one system change number, or else in one read-only transaction. */
public final class OracleSource implements SourceDialect {
  /** The scale that the driver reports for a NUMBER without one, and for a FLOAT. */
  private static final int NO_SCALE = -127;

  private final Oracle database;
  private String asOf = "";

  public OracleSource(Oracle database) {
    this.database = database;
  }

  @Override
  public JdbcDatabase database() {
    return database;
  }

  @Override
  public String defaultSchema(JdbcSession session) throws SQLException {
    return session.text("SELECT SYS_CONTEXT('USERENV', 'CURRENT_SCHEMA') FROM dual");
  }

  @Override
  public boolean readsEverySchema() {
    return false;
  }

  @Override
  public List<JdbcListedTable> tables(JdbcSession session, boolean everySchema)
      throws SQLException {
    return session.query(
        """
        SELECT o.owner, o.name, o.is_view, o.bytes, c.comments
        FROM (SELECT owner, table_name AS name, 0 AS is_view, num_rows * avg_row_len AS bytes FROM all_tables
              WHERE dropped = 'NO' AND nested = 'NO' AND secondary = 'N' AND temporary = 'N'
                AND (iot_type IS NULL OR iot_type = 'IOT')
              UNION ALL SELECT owner, view_name, 1, 0 FROM all_views) o
        LEFT JOIN all_tab_comments c ON c.owner = o.owner AND c.table_name = o.name
        WHERE o.owner = SYS_CONTEXT('USERENV', 'CURRENT_SCHEMA')%s ORDER BY 1, 2"""
            .formatted(
                everySchema
                    ? " OR o.owner IN (SELECT username FROM all_users WHERE oracle_maintained = 'N')"
                    : ""),
        row ->
            new JdbcListedTable(
                new TableName(row.getString(1), row.getString(2)),
                row.getInt(3) == 1,
                row.getLong(4),
                row.getString(5),
                null));
  }

  @Override
  public List<ListedColumn> columns(JdbcSession session, List<TableName> tables)
      throws SQLException {
    List<ListedColumn> columns = new ArrayList<>();
    for (String owner :
        tables.stream().map(table -> requireNonNull(table.schema())).distinct().toList()) {
      columns.addAll(
          session.query(
              """
          SELECT c.owner, c.table_name, c.column_name, CASE c.nullable WHEN 'Y' THEN 1 ELSE 0 END, m.comments, k.position
          FROM all_tab_columns c
          LEFT JOIN all_col_comments m ON m.owner = c.owner AND m.table_name = c.table_name AND m.column_name = c.column_name
          LEFT JOIN all_constraints p ON p.owner = c.owner AND p.table_name = c.table_name AND p.constraint_type = 'P'
          LEFT JOIN all_cons_columns k ON k.owner = p.owner AND k.constraint_name = p.constraint_name AND k.column_name = c.column_name
          WHERE c.owner = ? ORDER BY c.table_name, c.column_id, c.column_name""",
              ListedColumn::of,
              owner));
    }
    return columns;
  }

  @Override
  public View begin(JdbcSession session, List<TableName> tables) throws SQLException {
    if (!tables.isEmpty()) {
      try {
        asOf =
            " AS OF SCN "
                + session.number("SELECT DBMS_FLASHBACK.GET_SYSTEM_CHANGE_NUMBER FROM dual");
        for (TableName table : tables) {
          session.number("SELECT count(*) FROM %s WHERE ROWNUM = 1".formatted(from(table)));
        }
      } catch (SQLException e) {
        // Flashback takes privileges that few users have, and one reader does without it.
        asOf = "";
      }
    }
    join(session);
    return new View(!asOf.isEmpty(), null);
  }

  @Override
  public void join(JdbcSession session) throws SQLException {
    session.connection().setAutoCommit(false);
    session.execute("SET TRANSACTION READ ONLY");
  }

  @Override
  public String from(TableName table) {
    return database.quote(table) + asOf;
  }

  @Override
  public @Nullable String splitKey(TableName table, List<Column> columns, List<String> primaryKey) {
    return columns.stream()
        .filter(
            column ->
                primaryKey.indexOf(column.name()) == 0
                    && (column.type().kind().isInteger()
                        || column.type().kind() == TypeKind.DECIMAL))
        .map(column -> database.quote(column.name()))
        .findFirst()
        .orElse(null);
  }

  @Override
  public DatabaseSchema schema(
      JdbcSession session,
      List<TableName> tables,
      TableSelection selection,
      @Nullable String targetSystem)
      throws SQLException {
    return new OracleCatalog(database)
        .read(session, tables, defaultSchema(session), selection, targetSystem);
  }

  @Override
  public List<Decoding> decodings(ResultColumn column) {
    return switch (column.typeName()) {
      case "NUMBER", "FLOAT" -> number(column.precision(), column.scale());
      case "BINARY_FLOAT" -> List.of(Decodings.real());
      case "BINARY_DOUBLE" ->
          List.of(Decodings.floating(Decodings.unlessNull(ResultSet::getDouble)));
      case "DATE" ->
          StandardTypes.timestamp(TypeKind.TIMESTAMP, 0, Decodings.as(LocalDateTime.class));
      case "TIMESTAMP WITH TIME ZONE", "TIMESTAMP WITH LOCAL TIME ZONE" ->
          StandardTypes.instant(column.scale(), Decodings.as(OffsetDateTime.class));
      case "INTERVALYM", "INTERVALDS" -> StandardTypes.text(DataType.VARCHAR);
      case "JSON" -> List.of(Decodings.text(DataType.JSON, Decodings.as(String.class)));
      case "SYS.XMLTYPE" -> List.of();
      default -> StandardTypes.decodings(column);
    };
  }

  private static List<Decoding> number(int precision, int scale) {
    if (scale == NO_SCALE || precision == 0) {
      return StandardTypes.unsizedNumber();
    }
    return scale <= 0 && precision - scale <= 18
        ? List.of(Decodings.integer(TypeKind.BIGINT))
        : StandardTypes.decimal(precision, scale);
  }

  /** Beside a TIMESTAMP, a DATE column would be converted, and its index of no use. */
  @Override
  public String timeLiteral(ResultColumn column, TypeKind kind, String text) {
    return column.typeName().equals("DATE")
        ? "TO_DATE('" + text + "', 'YYYY-MM-DD HH24:MI:SS')"
        : "TIMESTAMP '" + text + (kind == TypeKind.TIMESTAMPTZ ? " +00:00'" : "'");
  }
}
