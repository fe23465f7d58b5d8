package dev.waybill.jdbc.sqlserver;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.sqlserver.jdbc.SQLServerBulkCopyOptions;
import dev.waybill.api.Location;
import dev.waybill.api.TableName;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.target.TableDefinition;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.ColumnMapping;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.Fidelity;
import dev.waybill.api.type.TypeKind;
import dev.waybill.jdbc.Contexts;
import dev.waybill.jdbc.FakeResults;
import dev.waybill.jdbc.read.Decoding;
import dev.waybill.jdbc.read.Decodings;
import dev.waybill.jdbc.read.ResultColumn;
import dev.waybill.jdbc.type.JdbcColumn;
import dev.waybill.jdbc.type.JdbcColumnType;
import dev.waybill.jdbc.write.JdbcTable;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.junit.jupiter.api.Test;

class SqlServerTest {
  private final SqlServer database =
      new SqlServer(Location.of("sqlserver://unused/db"), Contexts.plain());

  private String read(String typeName, int jdbcType, int scale, Object value) throws SQLException {
    return FakeResults.read(
        new SqlServerSource(database)
            .decodings(new ResultColumn("v", jdbcType, typeName, 0, scale, true)),
        value);
  }

  @Test
  void valuesAreReadExactly() throws SQLException {
    assertThat(read("TINYINT", Types.TINYINT, 0, 201L)).isEqualTo("UTINYINT 201");
    assertThat(read("MONEY", Types.DECIMAL, 4, new BigDecimal("-922337203685477.5808")))
        .isEqualTo("DECIMAL(19,4) -922337203685477.5808");
    assertThat(read("UNIQUEIDENTIFIER", Types.CHAR, 0, "6F9619FF-8B86-D011-B42D-00C04FC964FF"))
        .isEqualTo("UUID 6f9619ff-8b86-d011-b42d-00c04fc964ff");
    assertThat(
            read(
                "DATETIME2",
                Types.TIMESTAMP,
                7,
                LocalDateTime.parse("2031-01-02T03:04:05.1234567")))
        .isEqualTo("TIMESTAMP(7) 2031-01-02 03:04:05.1234567");
    assertThat(
            read(
                "DATETIME2",
                Types.TIMESTAMP,
                7,
                LocalDateTime.parse("9999-12-31T23:59:59.9999999")))
        .isEqualTo("VARCHAR 9999-12-31 23:59:59.9999999");
    assertThat(
            read(
                "DATETIMEOFFSET",
                microsoft.sql.Types.DATETIMEOFFSET,
                7,
                "1500-01-01 05:45:00.5000000 +05:45"))
        .isEqualTo("TIMESTAMPTZ 1500-01-01 00:00:00.5+00");
    assertThat(read("NVARCHAR", Types.NVARCHAR, 0, "half " + (char) 0xD83E)).isEqualTo("refused");
  }

  @Test
  void whatTheServerWouldChangeIsRefused() throws SQLException {
    JdbcColumnType datetime = SqlServerTypes.of("datetime", 0, 3);
    assertThat(
            FakeResults.refusal(
                datetime, FakeResults.timestamp("TIMESTAMP", "1969-01-01T00:00:00.007")))
        .isNull();
    assertThat(
            FakeResults.refusal(
                datetime, FakeResults.timestamp("TIMESTAMP", "2031-01-01T00:00:00.001")))
        .contains("rounded");
    JdbcColumnType western = SqlServerTypes.of("varchar", 9, 0, 1252);
    assertThat(FakeResults.refusal(western, FakeResults.text("é€"))).isNull();
    assertThat(FakeResults.refusal(western, FakeResults.text("ā"))).contains("code page");
    assertThat(
            FakeResults.refusal(
                SqlServerTypes.of("smallmoney", 10, 4),
                FakeResults.decimal("DECIMAL(10,4)", "214748.3648")))
        .contains("range");
  }

  @Test
  void aNewTableHasItsKeyAndComments() {
    SqlServerTarget target = new SqlServerTarget(database);
    List<Column> columns =
        List.of(
            new Column("a]b", DataType.of(TypeKind.TINYINT), false, "it's"),
            Column.of("t", DataType.sized(TypeKind.TIMESTAMP, 9)));
    TableRequest request =
        TableRequest.create(
            new TableName(null, "t"), new TableDefinition(columns, List.of("a]b"), null));
    List<JdbcColumn> stored =
        columns.stream()
            .map(
                column ->
                    JdbcColumn.of(
                        column.name(),
                        target.typeFor(column.type(), false, request),
                        column.nullable(),
                        false,
                        false))
            .toList();

    assertThat(target.createTable(request.name(), stored, request))
        .containsExactly(
            "CREATE TABLE [t] ([a]]b] smallint NOT NULL, [t] datetime2(7), PRIMARY KEY ([a]]b]))",
            "EXEC sys.sp_addextendedproperty 'MS_Description', N'it''s', 'SCHEMA', N'dbo', 'TABLE', N't', 'COLUMN', N'a]b'");
  }

  @Test
  void bulkCopyChecksConstraintsFiresTriggersAndKeepsNulls() throws SQLException {
    SQLServerBulkCopyOptions options = BulkCopySender.options(true);
    assertThat(
            List.of(
                options.isCheckConstraints(),
                options.isFireTriggers(),
                options.isKeepNulls(),
                options.isKeepIdentity()))
        .containsOnly(true);
    assertThat(options.isUseInternalTransaction()).isFalse();
  }

  @Test
  void bulkRowsAreWhatTheDriverExpectsOfTheirTypes() throws SQLException {
    List<Decoding> values =
        List.of(
            Decodings.integer(TypeKind.UTINYINT, (result, column) -> 201L),
            FakeResults.decimal("DECIMAL(9,5)", "0.00042"),
            FakeResults.timestamp("TIMESTAMP", "1582-10-10T03:00:00"),
            FakeResults.timestamp("TIMESTAMPTZ", "2024-09-29T03:00:00.000001"),
            FakeResults.text("🦆"));
    List<ColumnMapping> mappings =
        values.stream()
            .map(value -> new ColumnMapping("v", value.type(), "", value.type(), Fidelity.EXACT))
            .toList();
    List<JdbcColumn> stored =
        values.stream()
            .map(
                value ->
                    JdbcColumn.of(
                        "v", SqlServerTypes.forNew(value.type(), false, 0), true, false, false))
            .toList();
    JdbcTable load =
        new JdbcTable(
            new TableName(null, "t"),
            stored,
            new TablePlan(null, mappings, List.of(), List.of()),
            Map.of());
    try (BufferAllocator allocator = new RootAllocator();
        Batch batch = Batch.of(2, new ArrayList<>())) {
      for (Decoding value : values) {
        batch.vectors().add(FakeResults.vector(value, allocator));
      }
      BulkRows rows = new BulkRows(batch, new int[] {0, 1}, load);

      assertThat(rows.getColumnOrdinals())
          .map(rows::getColumnType)
          .containsExactly(
              Types.BIGINT,
              Types.DECIMAL,
              Types.TIMESTAMP,
              microsoft.sql.Types.DATETIMEOFFSET,
              Types.NVARCHAR);
      assertThat(rows.getScale(2)).isEqualTo(5);
      assertThat(rows.next()).isTrue();
      assertThat(rows.getRowData())
          .containsExactly(
              201L,
              new BigDecimal("0.00042"),
              "1582-10-10T03:00:00",
              "2024-09-29T03:00:00.000001Z",
              "🦆");
      assertThat(rows.next()).isTrue();
      assertThat(rows.getRowData()).containsOnlyNulls();
      assertThat(rows.next()).isFalse();
    }
  }
}
