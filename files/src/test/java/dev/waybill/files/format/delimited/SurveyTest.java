package dev.waybill.files.format.delimited;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.api.source.ReadRequest.Evidence;
import dev.waybill.files.format.delimited.TestReading.Table;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tables of many files, and values that come after the sample. */
class SurveyTest {
  @ParameterizedTest
  @CsvSource({"999, 1, 0", "600, 400, 0", "20, 980, 0", "20, 1, 979"})
  void aLateValueIsMendedWithTheNoticeThatAllValuesCallFor(int before, int texts, int after) {
    TestReading reading =
        TestReading.of(
            "n,price\n"
                + "1,2.5\n".repeat(before)
                + "C-1,2.1234\n".repeat(texts)
                + "1,2\n".repeat(after));
    Table whole = reading.read(Evidence.EVERYTHING);

    Table mended = reading.limited(64, 16, 1000).read();

    assertThat(mended.mends).isEqualTo(1);
    assertThat(mended.types).containsExactly("VARCHAR", "DECIMAL(18,4)");
    assertThat(mended.notices).hasSize(texts > 500 ? 0 : 1).isEqualTo(whole.notices);
    assertThat(mended.rows).isEqualTo(whole.rows);
  }

  @Test
  void printedDoublesNeedNoSecondAttempt() {
    Table table = printedDoubles().read();

    assertThat(table.types).containsExactly("BIGINT", "DECIMAL(38,20)");
    assertThat(table.reloaded).isFalse();
  }

  @Test
  void aLoadThatAReleaseBeganIsPlannedFromItsSampleAlone() {
    Table table = printedDoubles().resumingARelease().read();

    assertThat(table.types).containsExactly("BIGINT", "DECIMAL(38,20)");
    assertThat(table.reloaded).isTrue();
  }

  private static TestReading printedDoubles() {
    StringBuilder file = new StringBuilder("id,score\n");
    for (int row = 1; row < 400; row++) {
      file.append(row).append(',').append(row * row / 401.0).append('\n');
    }
    return TestReading.of(file + "400,0.00012345678901234567\n").limited(1000, 4000, 9000);
  }

  @Test
  void smallFilesShareABatchAndKeepTheirOwnDialectsAndPlaces() {
    Table table =
        TestReading.of(
                "a,b\n1,x\n",
                "a,b\n",
                "a,b\n2,y,\n3,z,\n",
                "b;a\n\nw;4\n",
                "a, b\n5, v\n",
                "a\n6\n")
            .limited(1 << 20, 1 << 20, 1 << 20)
            .read();

    assertThat(table.column(0)).containsExactly("1", "2", "3", "4", "5", "6");
    assertThat(table.column(1)).isEqualTo(Arrays.asList("x", "y", "z", "w", "v", null));
    assertThat(table.files).containsExactly("a.csv", "c.csv", "c.csv", "d.csv", "e.csv", "f.csv");
    assertThat(table.lines).isEqualTo(List.of(2L, 2L, 3L, 3L, 2L, 2L));
    assertThat(table.batchRows).hasSize(1);
  }

  @Test
  void theFirstOfSeveralBadFilesIsReported() {
    TestReading reading = TestReading.of();
    for (int i = 0; i < 200; i++) {
      reading.file(i + ".csv", (i < 70 ? "a,b\n1,2\n" : "\u00e9,b\n1,2\n").getBytes(ISO_8859_1));
    }

    assertThatThrownBy(reading::read).hasMessageStartingWith("70.csv line 1");
  }
}
