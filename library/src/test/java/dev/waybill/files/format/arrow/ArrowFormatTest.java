package dev.waybill.files.format.arrow;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.Mode;
import dev.waybill.api.run.LoadScope;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.files.source.FileLoads;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArrowFormatTest extends FileLoads {
  @ParameterizedTest
  @ValueSource(strings = {"every-type.arrows", "every-type-lz4.feather", "every-type-zstd.arrows"})
  void everyTypeArrivesUnchanged(String name) throws Exception {
    List<String> rows = loaded(Load.from(sample(name)));
    assertThat(rows.get(0).split("\\|", -1))
        .containsExactly(
            "true",
            "18446744073709551615",
            "-128",
            "1.5",
            "-1.10",
            "-1.10",
            "1200",
            "12345678901234567890123456789012345678901234567.891",
            "ü",
            "longer than twelve bytes",
            "ab",
            "00000000-0000-0000-0000-000000000001",
            "{\"a\": 1.10}",
            "1969-12-31",
            "01:02:03",
            "00:00:00.123456789",
            "1969-12-31 23:59:59",
            "2023-11-14 22:13:20.123456789",
            "00:01:30.000001",
            "1 month 2 days 00:00:00.000003",
            "red",
            "run",
            "[1, NULL]",
            "[7, 8]",
            "[1, 2]",
            "{'a': [x], 'b': NULL}",
            "{k=1}",
            "null");
    assertThat(rows.get(1).split("\\|", -1)).containsOnly("null");
    try (LoadScope session = session()) {
      assertThat(plan(sample(name), session).columns())
          .contains(Column.of("zoned", DataType.parse("TIMESTAMPTZ_NS")));
    }
    assertThat(columns()).contains("uuid UUID", "json JSON", "decimal256 DECIMAL(20,2)");
  }

  @ParameterizedTest
  @ValueSource(strings = {"polars.arrow", "polars.arrows"})
  void polarsFrameIsRead(String name) throws Exception {
    assertThat(loaded(Load.from(sample(name))))
        .containsExactly("longer than twelve bytes|red|[a, b]", "null|null|null");
  }

  @Test
  void dictionaryMayChangeBetweenBatches() throws Exception {
    assertThat(loaded(Load.from(sample("new-dictionary.arrows")))).containsExactly("red", "blue");
  }

  @Test
  void lz4BufferMaySpanBlocks() throws Exception {
    load(Load.from(sample("long-lz4.arrows")));
    assertThat(query("SELECT count(*) FROM t WHERE n = rowid % 100")).containsExactly("100000");
  }

  @Test
  void filesAreMatchedByName() throws Exception {
    sample("integers.arrows");
    sample("decimals.arrows");
    assertThat(loaded(from("*.arrows")))
        .containsExactly("x|1.5", "null|1.0", "null|2.0", "null|3.0");
  }

  @Test
  void mergeKeepsWhatAFileLacks() throws Exception {
    sample("integers.arrows");
    sample("decimals.arrows");
    query("CREATE TABLE t AS FROM (VALUES (1.0, 'kept'), (1.5, 'old')) AS stored(a, b)");
    load(from("*.arrows").mode(Mode.MERGE).key("a"));
    assertThat(rows()).containsExactlyInAnyOrder("1.0|kept", "1.5|x", "2.0|null", "3.0|null");
  }

  @Test
  void durationThatWouldBeCutIsRejected() throws Exception {
    Path file = sample("fine-duration.arrows");
    assertRefused(Load.from(file), ErrorCode.VALUE_REFUSED, "row 2", "\"d\"", "1 nanosecond");
    assertThat(loaded(Load.from(file).rejects(targetFolder.resolve("rejects.jsonl"))))
        .containsExactly("a|00:00:00.000001", "c|00:00:00.000002");
  }

  @Test
  void narrowDecimalsArriveAtAnyDepth() throws Exception {
    assertThat(loaded(Load.from(sample("narrow-decimals.arrows"))))
        .containsExactly("-9999999.99|[999999999999999.999]|-9999999.99", "null|null|null");
    assertThat(columns()).containsExactly("a DECIMAL(9,2)", "b DECIMAL(18,3)[]", "c DECIMAL(9,2)");
  }

  @Test
  void fileMayAddToItsDictionary() throws Exception {
    assertThat(loaded(Load.from(sample("grown-dictionary.arrow")))).containsExactly("red", "blue");
  }

  @Test
  void offsetBeyondAnAdditionToADictionaryIsRefused() throws Exception {
    String whole = Files.readString(sample("grown-dictionary.arrow"), ISO_8859_1);
    String changed = whole.replaceFirst("\4\0\0\0(\0*blue)", "\0\0\0\2$1");
    assertThat(changed).isNotEqualTo(whole);
    write("bad.arrow", changed.getBytes(ISO_8859_1));
    assertRefused(from("bad.arrow"), ErrorCode.MALFORMED_INPUT, "cannot be read as Arrow");
  }

  @Test
  void streamOfAnOldReleaseIsKnownByItsBytes() throws Exception {
    Files.move(sample("legacy.arrows"), folder.resolve("legacy"));
    assertThat(loaded(from("legacy"))).containsExactly("1");
  }

  @Test
  void membersMayShareAName() throws Exception {
    assertThat(loaded(Load.from(sample("dupmember.arrows")))).containsExactly("{'a': 1, 'a_2': x}");
  }

  @Test
  void valuesThatBelieTheirTypesAreRejected() throws Exception {
    Path rejects = targetFolder.resolve("rejects.jsonl");
    assertThat(loaded(Load.from(sample("misfits.arrows")).rejects(rejects)))
        .containsExactly("1|00:00:01|{k=1}");
    assertThat(Files.readString(rejects))
        .containsSubsequence("70000 has more digits", "is no time of day", "has a key twice");
  }

  @Test
  void textThatIsNotUtf8IsRefused() throws Exception {
    String whole = Files.readString(sample("new-dictionary.arrows"), ISO_8859_1);
    Path file = write("bad.arrows", whole.replace("blue", "bl\377e").getBytes(ISO_8859_1));
    assertRefused(Load.from(file), ErrorCode.VALUE_REFUSED, "row 2", "UTF-8");
  }

  @Test
  void streamCutAnywhereOrJoinedIsRefused() throws Exception {
    byte[] whole = Files.readAllBytes(sample("integers.arrows"));
    for (int length = 4; length < whole.length; length += 4) {
      Path cut = write("cut.arrows", Arrays.copyOf(whole, length));
      assertThatThrownBy(() -> batchBytes(cut))
          .hasMessageContaining("cut.arrows cannot be read as Arrow");
    }
    Files.write(write("joined.arrows", whole), whole, StandardOpenOption.APPEND);
    assertRefused(from("joined.arrows"), ErrorCode.MALFORMED_INPUT, "more follows");
  }

  @Test
  void largeRecordBatchIsCutBySize() throws Exception {
    assertThat(batchBytes(sample("one-large-batch.arrows")))
        .hasSize(10)
        .allMatch(bytes -> bytes < 2_200_000);
  }

  private List<Long> batchBytes(Path file) {
    try (LoadScope session = session()) {
      return batchBytes(file, session);
    }
  }
}
