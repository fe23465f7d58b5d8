package dev.waybill.files.format.delimited;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.files.format.delimited.TestReading.Table;
import dev.waybill.sql.RowGroupHint;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ChunkSizeTest {
  private static String rows(int count) {
    return IntStream.range(0, count)
        .mapToObj(i -> (1_000_000 + i) + ",\"some\ntext\"\n")
        .collect(joining("", "id,note\n", ""));
  }

  @Test
  void largeTextReachesDuckDbInWholeRowGroups() {
    int count = 8 * RowGroupHint.ROWS + 5;

    Table table = TestReading.of(rows(count)).storedByDuckDb().read();

    assertThat(table.batchRows).hasSize(9).endsWith(5).containsOnly(RowGroupHint.ROWS, 5);
    assertThat(table.rows.get(count - 1)).containsExactly("1983044", "some\ntext");
    assertThat(table.lines.get(count - 1)).isEqualTo(2L * count);
  }

  @Test
  void smallerTextIsSharedAmongTheJobsInEqualPartsOfARowGroup() {
    Table table = TestReading.of(rows(RowGroupHint.ROWS)).storedByDuckDb().read();

    assertThat(table.batchRows).containsExactly(61_440, 61_440);
  }
}
