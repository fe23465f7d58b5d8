package dev.waybill;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.Mode;
import dev.waybill.api.options.FileOptions;
import dev.waybill.api.options.OutputOptions;
import dev.waybill.api.target.ColumnChange;
import dev.waybill.api.target.ExistingColumn;
import dev.waybill.api.target.ExistingTable;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.ColumnMapping;
import dev.waybill.engine.request.RepeatOptions;
import dev.waybill.engine.resume.Fingerprints;
import java.lang.reflect.RecordComponent;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The texts here are those whose digests the first release stored. None of them may change. */
class FingerprintsTest {
  private static Map<String, String> options(Load load, Mode mode) {
    return Fingerprints.options(load.to("ducklake:lake.ducklake").mode(mode).request(mode));
  }

  private static Map.Entry<String, String> stored(String option, String text) {
    return entry(option, UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString());
  }

  @Test
  void aLoadWithoutOptions() {
    assertThat(options(Load.from("a.csv"), Mode.CREATE))
        .containsOnly(
            stored("the sources", "[a.csv]"),
            stored("--query", "null"),
            stored("--at", "null"),
            stored(
                "the options for text files",
                "FileOptions[format=null, delimiter=null, quote=null, escape=null, comment=null, encoding=null, skip=null, header=null, nullTexts=[], dateFormat=null, timestampFormat=null, decimalComma=null, padShortRows=false, keepEmptyRows=false, allText=false, columnNames=[], sheet=null, withFilename=false]"),
            stored(
                "the options for written files",
                "OutputOptions[partitionBy=[], compression=null, fileSize=null]"),
            stored("--mode", "CREATE"),
            stored("--select", "null"),
            stored("--where", "null"),
            stored("--type", "{}"),
            stored("--time-zone", "Z"),
            stored("--check", "[]"),
            stored("--rejects", "false"),
            stored(
                "--key, --cursor or --load-id",
                "RepeatOptions[key=[], cursor=null, lookback=null, cursorName=null, loadId=null]"),
            stored("--new-files", "false"),
            stored("--evolve", "false"),
            stored("--by-position", "false"),
            stored("--skip-extra-columns", "false"),
            stored("--keep-keys", "false"),
            stored("--verify", "false"));
  }

  @Test
  void aLoadWithEveryFieldOfItsOptions() {
    Load load =
        Load.from("a.csv", "b.csv")
            .fileOptions(
                FileOptions.builder()
                    .format("csv")
                    .delimiter(";")
                    .quote("'")
                    .escape("\\")
                    .comment("#")
                    .encoding(ISO_8859_1)
                    .skip(2)
                    .header(true)
                    .nullTexts(List.of("NA", "-"))
                    .dateFormat("%d/%m/%Y")
                    .timestampFormat("%d/%m/%Y %H")
                    .decimalComma(false)
                    .padShortRows(true)
                    .keepEmptyRows(true)
                    .allText(true)
                    .columnNames(List.of("a", "b"))
                    .sheet("Q1")
                    .withFilename(true)
                    .build())
            .outputOptions(new OutputOptions(List.of("a", "year(b)"), "zstd", 1L << 32))
            .type("b", "TIMESTAMP_NS")
            .type("a", "DECIMAL(9,2)[]")
            .timeZone(ZoneId.of("+05:45"))
            .check("a > 0")
            .check("b > 0")
            .key("a", "b")
            .cursor("b")
            .lookback("1h")
            .cursorName("shop")
            .loadId("monday");

    assertThat(options(load, Mode.APPEND))
        .contains(
            stored("the sources", "[a.csv, b.csv]"),
            stored(
                "the options for text files",
                "FileOptions[format=csv, delimiter=;, quote=', escape=\\, comment=#, encoding=ISO-8859-1, skip=2, header=true, nullTexts=[NA, -], dateFormat=%d/%m/%Y, timestampFormat=%d/%m/%Y %H, decimalComma=false, padShortRows=true, keepEmptyRows=true, allText=true, columnNames=[a, b], sheet=Q1, withFilename=true]"),
            stored(
                "the options for written files",
                "OutputOptions[partitionBy=[a, year(b)], compression=zstd, fileSize=4294967296]"),
            stored("--mode", "APPEND"),
            stored("--type", "{a=DECIMAL(9,2)[], b=TIMESTAMP(9)}"),
            stored("--time-zone", "+05:45"),
            stored("--check", "[a > 0, b > 0]"),
            stored(
                "--key, --cursor or --load-id",
                "RepeatOptions[key=[a, b], cursor=b, lookback=1h, cursorName=shop, loadId=monday]"));
  }

  @ParameterizedTest
  @CsvSource({
    "postgresql://ann:pw@db:5432/shop?sslmode=require, postgresql://ann:***@db:5432/shop?sslmode=require",
    "s3://b/k?region=r&access_key_id=i&secret_access_key=s, s3://b/k?region=r&access_key_id=***&secret_access_key=***",
    "https://host/a.csv?sig=1&day=2, https://host/a.csv?***"
  })
  void aSourceCountsWithoutItsSecrets(String source, String text) {
    assertThat(options(Load.from(source), Mode.REPLACE))
        .contains(stored("the sources", "[" + text + "]"), stored("--mode", "REPLACE"));
  }

  /** No digest sees a new field by itself, so parts that it would shape would pass for right. */
  @Test
  void everyFieldHasBeenConsidered() {
    assertThat(
            Stream.of(
                    FileOptions.class,
                    OutputOptions.class,
                    RepeatOptions.class,
                    Column.class,
                    ColumnMapping.class,
                    ColumnChange.class,
                    ExistingTable.class,
                    ExistingColumn.class)
                .flatMap(type -> Stream.of(type.getRecordComponents()))
                .map(RecordComponent::getName))
        .as("if a new field shapes the rows, add it to Fingerprints; then list it here")
        .containsExactlyInAnyOrder(
            """
            format delimiter quote escape comment encoding skip header nullTexts dateFormat
            timestampFormat decimalComma padShortRows keepEmptyRows allText columnNames sheet withFilename
            widths records flatten percent
            partitionBy compression fileSize format
            key cursor lookback cursorName range loadId absent deletes latestBy replaceWhere changedFiles log
            name type nullable comment nativeType
            name sourceType typeName delivered fidelity
            kind column type
            name columns primaryKey
            name typeName type filling"""
                .split("\\s+", -1));
  }
}
