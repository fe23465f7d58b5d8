package dev.waybill.files.format.excel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.Mode;
import dev.waybill.api.options.FileOptions;
import dev.waybill.files.source.FileLoads;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A first row that may be data, in a load that would ignore its names. */
class FirstRowByPositionTest extends FileLoads {
  @BeforeEach
  void createTable() throws SQLException {
    query("CREATE TABLE t (name VARCHAR, city VARCHAR)");
  }

  private static Load byPosition(Load load) {
    return load.mode(Mode.APPEND).byPosition();
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.csv", "a.xlsx"})
  void itIsRefusedUntilAnOptionSaysWhatItIs(String name) throws Exception {
    write("a.csv", "ann,london\nbob,paris\n");
    write("a.xlsx", TestWorkbook.sheet().row("ann", "london").row("bob", "paris").bytes());
    assertRefused(
        byPosition(from(name)),
        ErrorCode.COLUMN_MISMATCH,
        name,
        "ann, london",
        "--header or --no-header");
    assertRefused(
        byPosition(Load.query("SELECT DISTINCT * FROM '%s'".formatted(folder.resolve(name)))),
        ErrorCode.COLUMN_MISMATCH,
        "header = false");
    assertThat(rows()).isEmpty();
    load(byPosition(from(name)).fileOptions(FileOptions.builder().header(false).build()));
    load(byPosition(from(name)).fileOptions(FileOptions.builder().header(true).build()));
    assertThat(rows()).containsExactly("ann|london", "bob|paris", "bob|paris");
  }

  @ParameterizedTest
  @ValueSource(strings = {"ann,2020\nbob,15\n", "ann,\nbob,15\n", "ann,london\n"})
  void aYearAnEmptyCellOrALoneLineProvesNothing(String content) throws Exception {
    write("a.csv", content);
    assertRefused(byPosition(from("a.csv")), ErrorCode.COLUMN_MISMATCH, "--no-header");
  }

  @ParameterizedTest
  @ValueSource(strings = {"who,zip\nbob,15\n", "who,CITY\nbob,15a\n", "bob,15\n"})
  void aWordForANumberColumnOrANameOfTheTableSettlesIt(String content) throws Exception {
    write("a.csv", content + "cy,16\n");
    query("ALTER TABLE t ALTER city TYPE " + (content.contains("CITY") ? "VARCHAR" : "INTEGER"));
    load(byPosition(from("a.csv")));
    assertThat(query("SELECT name FROM t")).containsExactly("bob", "cy");
  }

  @ParameterizedTest
  @CsvSource({"VARCHAR,SW1A", "INTEGER,none", "DOUBLE,NaN", "BOOLEAN,yes"})
  void aWordThatItsColumnCanHoldProvesNothing(String type, String word) throws Exception {
    query("ALTER TABLE t ALTER city TYPE " + type);
    write("a.csv", "ann,%s\nbob,1\ncy,0\n".formatted(word));
    write("a.xlsx", TestWorkbook.sheet().row("ann", word).row("bob", "1").bytes());
    FileOptions options = FileOptions.builder().nullTexts(List.of("none")).build();
    for (String name : List.of("a.csv", "a.xlsx")) {
      assertRefused(
          byPosition(from(name)).fileOptions(options), ErrorCode.COLUMN_MISMATCH, "--no-header");
    }
  }

  @Test
  void aTypeGivenInAQuerySettlesItOnlyIfItCannotHoldTheWord() throws Exception {
    String query =
        "FROM read_csv('%s', columns = {name: 'VARCHAR', city: '%%s'})"
            .formatted(write("a.csv", "ann,SW1A\nbob,75001\n"));
    assertRefused(
        Load.query(query.formatted("VARCHAR")).mode(Mode.APPEND),
        ErrorCode.COLUMN_MISMATCH,
        "header = false");
    load(Load.query(query.formatted("INTEGER")).mode(Mode.APPEND));
    assertThat(rows()).containsExactly("bob|75001");
  }

  @Test
  void namesGivenInAQueryHideItInTheSameWay() throws Exception {
    String query =
        "FROM read_csv('%s', names = ['name', 'city']%%s)"
            .formatted(write("a.csv", "ann,london\nbob,paris\n"));
    assertRefused(
        Load.query(query.formatted("")).mode(Mode.APPEND),
        ErrorCode.COLUMN_MISMATCH,
        "header = false");
    load(Load.query(query.formatted(", header = false")).mode(Mode.APPEND));
    assertThat(rows()).containsExactly("ann|london", "bob|paris");
  }
}
