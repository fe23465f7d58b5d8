package dev.waybill.delta;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.Mode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LogTest extends SparkTables {
  @ParameterizedTest
  @ValueSource(strings = {"classic", "multi_part", "v2_json", "v2_parquet"})
  void aCheckpointStandsForTheCommitsBeforeIt(String name) throws IOException {
    Path table = table(name);
    for (int version = 0; version < 3; version++) {
      Files.delete(commit(table, version));
    }
    // With these, Kernel would not read the schema from the checkpoint.
    for (Path checksum : files(table, ".crc")) {
      Files.delete(checksum);
    }
    load(table).run();
    assertAsSparkReads(name);
    assertThat(ids(load(table, "3"))).isEqualTo("1 2 3");
    assertRefused(load(table, "2"), ErrorCode.SOURCE_NOT_FOUND, "no version 2");
  }

  @Test
  void atChoosesAVersionByNumberOrTime() throws IOException {
    Path table = table("classic");
    for (int version = 0; version <= 5; version++) {
      Files.setLastModifiedTime(
          commit(table, version),
          FileTime.from(Instant.parse("2021-05-01T12:00:00Z").plus(Duration.ofDays(version))));
    }
    assertThat(ids(load(table, "0"))).isEmpty();
    assertThat(ids(load(table, "2"))).isEqualTo("1 2");
    assertThat(ids(load(table, "2021-05-03 12:00:00"))).isEqualTo("1 2");
    assertThat(ids(load(table, "2021-05-03 12:00:00").timeZone(ZoneId.of("Europe/Paris"))))
        .isEqualTo("1");
    assertThat(ids(load(table, "2040-01-01"))).isEqualTo("2 3 4");
    assertRefused(load(table, "6"), ErrorCode.SOURCE_NOT_FOUND, "no version 6", "5");
    assertRefused(load(table, "2020-01-01"), ErrorCode.SOURCE_NOT_FOUND, "as old as 2020");
    assertRefused(load(table, "yesterday"), ErrorCode.INVALID_OPTION, "yesterday");
  }

  @Test
  void timesInsideCommitsCountBeforeThoseOfTheirFiles() throws IOException {
    Path table = table("v2_json");
    long time =
        new ObjectMapper()
            .readTree(Files.readAllLines(commit(table, 2)).get(0))
            .at("/commitInfo/inCommitTimestamp")
            .asLong();
    assertThat(ids(load(table, Instant.ofEpochMilli(time).toString()))).isEqualTo("1 2");
  }

  @Test
  void anOldVersionHasItsOwnColumns() {
    load(table("by_id"), "1").run();
    assertThat(copy().query("SELECT concat_ws(' ', a, b, gone, region, point) FROM by_id"))
        .containsExactly("a1 b1 9 north {'x': 1, 'y': 2}");
  }

  private void assertPruned(Load load, String ids, String files) {
    assertThat(load.table("t").allowEmpty().run().tables().get(0).decisions())
        .anyMatch(decision -> decision.endsWith(files));
    assertThat(String.join(" ", copy().query("SELECT id FROM t ORDER BY id"))).isEqualTo(ids);
  }

  @Test
  void aConditionLeavesOutFilesByTheirStatistics() {
    Path table = table("classic");
    assertPruned(load(table, "4").where("id IN (2, 4)"), "2 4", "2 of 4 files");
    assertPruned(load(table, "4").where("id = 2 OR id = 4"), "2 4", "4 of 4 files");
    // The log has only 32 characters of this text, and the milliseconds of this time.
    assertPruned(load(table, "4").where("note = '" + "a".repeat(40) + "z'"), "1", "1 of 4 files");
    assertPruned(load(table, "4").where("seen > '2031-01-03 00:00:00.0005'"), "3", "1 of 4 files");
    assertPruned(
        load(table, "4").type("id", "VARCHAR").where("id > '10'"), "2 3 4", "4 of 4 files");
  }

  @Test
  void aConditionLeavesOutPartitionsUnderTheirPresentNames() {
    assertPruned(
        load(table("by_name")).where("\"Größe \"\"x\"\", y\" = 'north'"), "1", "1 of 2 files");
    copy().execute("DROP TABLE t");
    assertPruned(
        load(table("partitions")).where("day < DATE '2000-01-01' AND flag = false"),
        "2",
        "1 of 3 files");
  }

  @Test
  void aQueryReadsTheTableAtItsVersionAndOpensOnlyTheFilesThatItNeeds() throws IOException {
    Path table = table("classic");
    assertThat(ids(load(table).withQuery("SELECT sum(id) AS id FROM classic"))).isEqualTo("9");
    Files.delete(table.resolve(addedFile(commit(table, 1))));
    assertThat(ids(load(table, "3").withQuery("SELECT id * 10 AS id FROM classic WHERE id > 1")))
        .isEqualTo("20 30");
  }

  private static String addedFile(Path commit) throws IOException {
    return Files.readString(commit).replaceFirst("(?s).*?\"path\":\"([^\"]+).*", "$1");
  }

  @Test
  void aCursorLeavesOutOldFiles() {
    Path table = table("classic");
    load(table, "2").table("t").mode(Mode.APPEND).cursor("id").lookback("0").run();
    assertPruned(
        load(table, "4").mode(Mode.APPEND).cursor("id").lookback("0"), "1 2 3 4", "3 of 4 files");
  }

  private static String protocol(int reader, String readerFeature, String writerFeature) {
    return "{\"protocol\":{\"minReaderVersion\":%s,\"minWriterVersion\":7,\"readerFeatures\":[%s],\"writerFeatures\":[%s]}}"
        .formatted(reader, readerFeature, writerFeature);
  }

  @Test
  void anUnknownFeatureIsRefusedOnlyIfReadersNeedIt() throws IOException {
    Path table = table("classic");
    for (String feature : List.of("teleport", "geospatial", "catalogManaged")) {
      Files.writeString(commit(table, 6), protocol(3, '"' + feature + '"', '"' + feature + '"'));
      assertRefused(load(table), ErrorCode.UNSUPPORTED_LOCATION, feature);
    }
    Files.writeString(commit(table, 6), protocol(4, "", ""));
    assertRefused(load(table), ErrorCode.UNSUPPORTED_LOCATION, "version 4");
    Files.writeString(commit(table, 6), protocol(3, "", "\"teleport\""));
    load(table).run();
    assertAsSparkReads("classic");
  }

  @Test
  void aDamagedLogIsRefused() throws IOException {
    Path table = table("classic");
    Files.writeString(files(table, "checkpoint.parquet").get(0), "not Parquet at all");
    assertRefused(load(table), ErrorCode.MALFORMED_INPUT, "3.checkpoint.parquet");
    Files.writeString(commit(table, 2), Files.readString(commit(table, 2)).substring(0, 99));
    assertRefused(load(table, "2"), ErrorCode.MALFORMED_INPUT, "02.json");
    Files.delete(commit(table, 4));
    assertRefused(load(table), ErrorCode.MALFORMED_INPUT, "the log of Delta table");
    assertThat(copy().tables()).isEmpty();
  }

  @Test
  void aShallowCloneReadsTheFilesOfItsOriginal() throws IOException {
    Path original = table("classic");
    Path clone = Files.createDirectories(folder.resolve("clone/_delta_log")).getParent();
    for (int version = 0; version <= 2; version++) {
      Files.writeString(
          commit(clone, version),
          Files.readString(commit(original, version))
              .replace("\"path\":\"", "\"path\":\"" + original.toUri()));
    }
    assertThat(ids(load(clone.toUri()))).isEqualTo("1 2");
  }

  @Test
  void wrongUsesAreExplained() {
    Path table = table("classic");
    assertRefused(
        load(folder.resolve("nothing")), ErrorCode.SOURCE_NOT_FOUND, "nothing", "_delta_log");
    assertRefused(load(table).fromTable("other"), ErrorCode.SOURCE_NOT_FOUND, "other", "classic");
    assertRefused(load(table).to("delta:" + table), ErrorCode.UNSUPPORTED_LOCATION, "only reads");
    assertThat(copy().tables()).isEmpty();
  }
}
