package dev.waybill.files.format.parquet;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.Mode;
import dev.waybill.api.TableReport;
import dev.waybill.api.run.LoadScope;
import dev.waybill.files.source.FileLoads;
import dev.waybill.sql.SqlScan;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ParquetFormatTest extends FileLoads {
  @Test
  void filesAreMatchedByNameAndWidenedExactly() throws Exception {
    parquet("a.parquet", "SELECT 1 AS n, {'x': 1} AS s, [1] AS l, DATE '2031-05-06' AS d");
    parquet(
        "b.parquet",
        "SELECT 'e' AS extra, [2.5] AS l, {'y': 'q'} AS s, 1.5 AS N, TIMESTAMP_NS '2031-05-06 01:02:03.123456789' AS d");
    assertThat(loaded(from("*.parquet")))
        .containsExactly(
            "1.0|{'x': 1, 'y': NULL}|[1.0]|2031-05-06 00:00:00|null",
            "1.5|{'x': NULL, 'y': q}|[2.5]|2031-05-06 01:02:03.123456789|e");
    assertThat(columns()).startsWith("n DECIMAL(11,1)");
  }

  @Test
  void rowGroupWhosePagesExceedTheMemoryIsReadInBands() throws Exception {
    // Each page takes 1 MB once it is read.
    String columns =
        IntStream.range(0, 64)
            .mapToObj("range * 64 + %1$s AS c%1$s"::formatted)
            .collect(joining(", "));
    Path wide = parquet("wide.parquet", "SELECT %s FROM range(66000)".formatted(columns));
    Path copy = targetFolder.resolve("copy.csv");

    Load.from(wide.toString())
        .select("c0 // 64 AS n, hash(*COLUMNS(*)) AS digest")
        .to(copy.toString())
        .memory(64 << 20)
        .jobs(2)
        .run();

    assertThat(Files.readAllLines(copy).stream().skip(1).toList())
        .isEqualTo(query("SELECT c0 // 64 || ',' || hash(*COLUMNS(*)) FROM '%s'".formatted(wide)));
  }

  @Test
  void integerJoinsDoublesOnlyUnchanged() throws Exception {
    parquet("a.parquet", "SELECT 0.5::DOUBLE AS n");
    parquet("b.parquet", "SELECT 9007199254740992 AS n");
    parquet("c.parquet", "FROM (VALUES (1), (9007199254740993)) AS v(n)");
    assertRefused(
        from("*.parquet"),
        ErrorCode.VALUE_REFUSED,
        "c.parquet row 2",
        "9007199254740993",
        "a.parquet");
    assertThat(loaded(from("[ab].parquet"))).containsExactly("0.5", "9007199254740992.0");
    assertThat(loaded(from("[ac].parquet").type("n", "VARCHAR")))
        .containsExactly("0.5", "1", "9007199254740993");
  }

  @Test
  void typesOfDifferentKindsAreRefusedNamingBothFiles() throws Exception {
    parquet("a.parquet", "SELECT 7 AS code");
    parquet("b.parquet", "SELECT '007' AS code");
    assertRefused(
        from("*.parquet"), ErrorCode.COLUMN_MISMATCH, "INTEGER in", "a.parquet", "b.parquet");
    assertRefused(from("*.parquet").type("code", "INTEGER"), ErrorCode.VALUE_REFUSED, "007");
    assertThat(loaded(from("*.parquet").type("code", "VARCHAR"))).containsExactly("7", "007");
  }

  @Test
  void columnOfNullsTakesTheTypeOfTheOtherFiles() throws Exception {
    sample("only-null.parquet");
    assertThat(loaded(from("*.parquet"))).containsExactly("null|[]");
    parquet("typed.parquet", "SELECT {'x': 1} AS a, [2] AS l");
    assertThat(loaded(from("*.parquet"))).containsExactly("null|[]", "{'x': 1}|[2]");
  }

  @Test
  void refusedValueIsTracedToItsFileAndRow() throws Exception {
    query("CREATE TABLE t (n TINYINT, x INTEGER)");
    parquet("a.parquet", "SELECT 1 AS n");
    parquet("b.parquet", "SELECT 1 AS n, 1 AS x");
    parquet("c.parquet", "FROM (VALUES (1), (300)) AS v(n)");
    assertRefused(from("*.parquet").mode(Mode.APPEND), ErrorCode.VALUE_REFUSED, "c.parquet row 2");
  }

  @Test
  void oddNamesKeepTheirValues() throws Exception {
    TableReport report = load(Load.from(sample("twins.parquet")));
    assertThat(rows()).containsExactly("0|1|2|3|4|5");
    assertThat(report.notices().toString()).contains("A_2", "column_3");
  }

  @Test
  void decimalOfMoreThan38DigitsIsNeverRoundedUnasked() throws Exception {
    Path file = sample("wide-decimal.parquet");
    assertRefused(Load.from(file), ErrorCode.UNSUPPORTED_TYPE, "\"wide\"", "50 digits");
    assertThatThrownBy(() -> load(Load.from(file).select("id, wide")))
        .hasMessageContaining("50 digits");
    assertThat(loaded(Load.from(file).select("id"))).containsExactly("1", "2");
    assertThat(loaded(Load.from(file).type("wide", "DOUBLE"))).hasSize(2);
  }

  @Test
  void int96KeepsNanosecondsAndFarYears() throws Exception {
    String fine = "2023-11-14 22:13:20.123456789";
    assertThat(loaded(Load.from(sample("int96.parquet"))))
        .containsExactly(
            fine + "|9999-12-31 01:02:03.000004|{'at': ['" + fine + "'], 'by': {k='" + fine + "'}}",
            "1969-12-31 23:59:59.999999999|null|null");
    sample("int96-far.parquet");
    sample("int96-fine.parquet");
    assertThat(loaded(from("int96-*.parquet"))).containsExactly("9999-12-31 00:00:00", fine);
  }

  @Test
  void damagedFileIsNamed() throws Exception {
    byte[] whole = Files.readAllBytes(parquet("a.parquet", "FROM range(1000)"));
    write("b.parquet", Arrays.copyOf(whole, whole.length / 2));
    assertRefused(
        from("*.parquet"), ErrorCode.MALFORMED_INPUT, "b.parquet cannot be read as Parquet");
    Arrays.fill(whole, 5, 30, (byte) -1);
    write("b.parquet", whole);
    assertRefused(
        from("*.parquet"), ErrorCode.MALFORMED_INPUT, "b.parquet cannot be read as Parquet");
  }

  @Test
  void widthOfRowsIsSeenThroughADictionary() throws Exception {
    try (LoadScope session = session()) {
      SqlScan wide = (SqlScan) plan(sample("wide-dictionary.parquet"), session);
      SqlScan narrow =
          (SqlScan) plan(parquet("n.parquet", "SELECT range, 'ab' FROM range(5000)"), session);
      assertThat(wide.rowCount()).hasValue(3000);
      assertThat(wide.rowBytes().orElseThrow()).isBetween(100_000L, 110_000L);
      assertThat(narrow.rowBytes().orElseThrow()).isLessThan(50);
    }
  }

  @Test
  void rowsMayBeCountedOnlyInTheirGroups() throws Exception {
    assertThat(loaded(Load.from(sample("rows0.parquet")))).containsExactly("1", "2", "3");
    assertThat(loaded(from("rows0.parquet").resume())).containsExactly("1", "2", "3");
  }

  @Test
  void footerOfEndlessNestingIsRefused() throws Exception {
    // Each byte opens a struct of a field that Thrift does not know.
    byte[] footer = new byte[100_000];
    Arrays.fill(footer, (byte) 0xFC);
    byte[] mark = {'P', 'A', 'R', '1'};
    write(
        "deep.parquet",
        ByteBuffer.allocate(footer.length + 12)
            .put(mark)
            .put(footer)
            .putInt(Integer.reverseBytes(footer.length))
            .put(mark)
            .array());
    assertThatThrownBy(() -> readAsLake("s3://bucket/deep.parquet", "n"))
        .hasMessageContaining("its footer makes no sense");
    assertRefused(from("deep.parquet"), ErrorCode.MALFORMED_INPUT, "cannot be read as Parquet");
  }

  @Test
  void soundFilesThatCannotBeReadAreNotCalledDamaged() throws Exception {
    for (String name : List.of("encrypted.parquet", "encrypted-column.parquet")) {
      assertRefused(Load.from(sample(name)), ErrorCode.UNSUPPORTED_TYPE, name, "is encrypted");
      assertThatThrownBy(() -> readAsLake("s3://bucket/" + name, "n"))
          .hasMessageContaining("is encrypted");
    }
    assertRefused(
        Load.from(sample("i96neg.parquet")), ErrorCode.UNSUPPORTED_TYPE, "\"t\"", "4713 BC");
    Path split = sample("split-bytes.parquet");
    assertRefused(
        Load.from(split),
        ErrorCode.UNSUPPORTED_TYPE,
        "BYTE_STREAM_SPLIT",
        "write \"price\" in",
        "--select");
    assertThat(loaded(Load.from(split).select("id"))).containsExactly("1");
  }
}
