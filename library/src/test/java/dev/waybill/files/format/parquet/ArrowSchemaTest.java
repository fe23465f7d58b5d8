package dev.waybill.files.format.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.Mode;
import dev.waybill.files.source.FileLoads;
import java.time.ZoneId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArrowSchemaTest extends FileLoads {
  @Test
  void durationsOfEveryUnitAndDepthAreIntervals() throws Exception {
    sample("durations.parquet");
    assertThat(loaded(from("durations.parquet")))
        .containsExactly(
            "00:01:30|-00:00:01.5|00:00:00.000001|00:00:00.000002|146000 days 00:00:01|{'n': 7, 'l': ['00:01:00'], 'm': {'00:00:01'='00:00:00.002'}}|true",
            "null|null|null|null|null|null|null");
    assertThat(columns()).contains("s INTERVAL", "flag BOOLEAN");
  }

  @Test
  void filesThatDifferOnlyInTheirUnitsKeepThem() throws Exception {
    sample("seconds.parquet");
    sample("milliseconds.parquet");
    assertThat(loaded(from("*"))).containsExactlyInAnyOrder("00:01:30", "00:00:00.09");
  }

  @Test
  void aViewOverDurationsIsRefused() throws Exception {
    sample("seconds.parquet");
    assertRefused(from("seconds.parquet").publishViews(), ErrorCode.INVALID_OPTION, "durations");
  }

  @Test
  void aColumnOfNumbersIsToldHowToKeepTakingThem() throws Exception {
    sample("seconds.parquet");
    loaded(from("seconds.parquet"));
    String name = columns().get(0).split(" ", -1)[0];
    query("CREATE OR REPLACE TABLE t (%s BIGINT)".formatted(name));
    Load append = from("seconds.parquet").mode(Mode.APPEND);
    assertRefused(append, ErrorCode.VALUE_REFUSED, "--type \"%s=BIGINT\"".formatted(name));
    load(append.type(name, "BIGINT"));
    assertThat(rows()).containsExactly("90");
  }

  @Test
  void aFractionOfAMicrosecondIsRefusedSetAsideOrKeptAsANumber() throws Exception {
    String name = "fine-duration.parquet";
    sample(name);
    assertRefused(from(name), ErrorCode.VALUE_REFUSED, "row 2", "1001", "--type \"d=BIGINT\"");
    assertThat(loaded(from(name).rejects(targetFolder.resolve("bad"))))
        .containsExactly("00:00:00.000001");
    assertThat(loaded(from(name).type("d", "BIGINT"))).containsExactly("1000", "1001");
  }

  @Test
  void instantsStoredWithoutAZoneAreNotInTheLoads() throws Exception {
    sample("int96-zoned.parquet");
    assertThat(
            loaded(
                from("int96-zoned.parquet")
                    .timeZone(ZoneId.of("Europe/Berlin"))
                    .select("CAST(COLUMNS(*) AS VARCHAR)")))
        .containsExactly("1970-01-01 01:01:30+01|1970-01-01 01:00:00.000000001+01");
  }

  @Test
  void typesThatOnlyArrowStatesAreRead() throws Exception {
    sample("unannotated.parquet");
    assertThat(loaded(from("unannotated.parquet").timeZone(ZoneId.of("Europe/Berlin"))))
        .containsExactly(
            "1970-01-01 00:01:30+00|1970-01-02|00:01:30|[1]|00010203-0405-0607-0809-0a0b0c0d0e0f");
    assertThat(columns()).contains("json JSON", "uuid UUID");
  }

  @ParameterizedTest
  @ValueSource(strings = {"periods.parquet", "periods.arrows"})
  void periodsAreNotTakenForNumbersUnasked(String name) throws Exception {
    sample(name);
    assertRefused(from(name), ErrorCode.UNSUPPORTED_TYPE, "periods", "--type \"month=BIGINT\"");
    assertThat(loaded(from(name).type("month", "BIGINT"))).containsExactly("648");
  }
}
