package dev.waybill.jdbc.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.Location;
import dev.waybill.api.TableName;
import dev.waybill.api.target.TableDefinition;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.jdbc.Contexts;
import dev.waybill.jdbc.FakeResults;
import dev.waybill.jdbc.read.ResultColumn;
import dev.waybill.jdbc.type.JdbcColumn;
import dev.waybill.jdbc.type.JdbcColumnType;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDateTime;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OracleTest {
  private final Oracle database =
      new Oracle(Location.of("oracle://unused/service"), Contexts.plain());

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "9 | 5 | 0.00042 | DECIMAL(9,5) 0.00042",
        "2 | 5 | 0.00042 | DECIMAL(5,5) 0.00042",
        "20 | -3 | 12000 | DECIMAL(23,0) 12000",
        "38 | -3 | 1E+40 | VARCHAR 10000000000000000000000000000000000000000",
        "0 | -127 | 42 | BIGINT 42",
        "0 | -127 | 0.125 | DECIMAL(38,4) 0.1250",
        "126 | -127 | 0.3333333333333333333333333333333333333333 | VARCHAR 0.3333333333333333333333333333333333333333"
      })
  void numbersAreReadExactly(int precision, int scale, BigDecimal value, String expected)
      throws SQLException {
    assertThat(
            FakeResults.read(
                new OracleSource(database)
                    .decodings(
                        new ResultColumn("v", Types.NUMERIC, "NUMBER", precision, scale, true)),
                value))
        .isEqualTo(expected);
  }

  @Test
  void aDateKeepsItsTime() throws SQLException {
    assertThat(
            FakeResults.read(
                new OracleSource(database)
                    .decodings(new ResultColumn("v", Types.TIMESTAMP, "DATE", 7, 0, true)),
                LocalDateTime.parse("2024-09-29T03:00:01")))
        .isEqualTo("TIMESTAMP 2024-09-29 03:00:01");
  }

  @Test
  void whatTheServerWouldChangeIsRefused() throws SQLException {
    assertThat(FakeResults.refusal(OracleTypes.of("VARCHAR2", null, null), FakeResults.text("")))
        .contains("would become NULL");
    assertThat(
            FakeResults.refusal(
                OracleTypes.of("DATE", null, null),
                FakeResults.timestamp("TIMESTAMP", "1582-10-10T00:00:00")))
        .contains("calendar");
    JdbcColumnType hundreds = OracleTypes.of("NUMBER", 5, -2);
    assertThat(FakeResults.refusal(hundreds, FakeResults.decimal("DECIMAL(9,1)", "1200"))).isNull();
    assertThat(FakeResults.refusal(hundreds, FakeResults.decimal("DECIMAL(9,1)", "1250")))
        .contains("rounded");
  }

  @Test
  void aNewTableHasPlainNamesAndComments() {
    OracleTarget target = new OracleTarget(database);
    TableName name = new TableName(null, target.spell("lines"));
    TableRequest request =
        TableRequest.create(
            name,
            new TableDefinition(
                List.of(new Column("id", DataType.BIGINT, false, "it's")), List.of("id"), null));
    JdbcColumn id =
        JdbcColumn.of(
            target.spell("id"),
            target.typeFor(DataType.BIGINT, true, request),
            false,
            false,
            false);

    assertThat(target.createTable(name, List.of(id), request))
        .containsExactly(
            "CREATE TABLE \"LINES\" (\"ID\" NUMBER(19,0) NOT NULL, PRIMARY KEY (\"ID\"))",
            "COMMENT ON COLUMN \"LINES\".\"ID\" IS 'it''s'");
  }
}
