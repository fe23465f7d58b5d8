package dev.waybill.files.format.delimited;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.files.format.delimited.TestReading.Table;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FixedWidthTest {
  private static TestReading reading(String text, Integer... widths) {
    return TestReading.of(text).with(options -> options.widths(List.of(widths)));
  }

  @Test
  void fieldsLoseTheirPaddingAndAreTypedAsAnyText() {
    Table table =
        reading(
                "id  name     day       \r\n--- -------- ----------\r\n  1 Zoë|\"x\"  2024-03-05\r\n 22 Ann, Lee\r\n\r\n333          NA",
                4,
                9,
                10)
            .read();
    assertThat(table.names).containsExactly("id", "name", "day");
    assertThat(table.types).containsExactly("BIGINT", "VARCHAR", "DATE");
    assertThat(table.column(1)).containsExactly("Zoë|\"x\"", "Ann, Lee", null);
    assertThat(table.column(2)).containsExactly("2024-03-05", null, null);
    assertThat(table.lines).containsExactly(3L, 4L, 6L);
  }

  @Test
  void widthsCountCharactersInAnyEncoding() {
    Charset latin = Charset.forName("windows-1252");
    Table table =
        TestReading.of()
            .file("a.dat", "A long title\n#note\nää12\n #34\n".getBytes(latin))
            .with(
                options ->
                    options
                        .widths(List.of(2, 2))
                        .encoding(latin)
                        .skip(1)
                        .comment("#")
                        .columnNames(List.of("s", "n")))
            .read();
    assertThat(table.rows).containsExactly(List.of("ää", "12"), List.of("#", "34"));
  }

  @Test
  void aLineThatIsLongerThanItsFieldsIsRefused() {
    assertThatThrownBy(reading("a b\n1 2\n3 45\n", 2, 1)::read)
        .hasMessageContainingAll("line 3", "\"5\"", "--widths");
    assertThatThrownBy(reading("x".repeat(3 << 20), 2, 1)::read)
        .hasMessageContainingAll("line 1", "line ends");
  }

  @Test
  void linesSurviveTheEndsOfBuffers() {
    String rows =
        IntStream.range(0, 40_000)
            .mapToObj(i -> String.format(Locale.ROOT, "%6dé%d\r\n", i, i % 7))
            .collect(joining());
    Table table = reading("n     s\r\n" + rows, 6, 2).read();
    assertThat(table.column(0))
        .isEqualTo(IntStream.range(0, 40_000).mapToObj(String::valueOf).toList());
    assertThat(table.skipped).isEmpty();
  }
}
