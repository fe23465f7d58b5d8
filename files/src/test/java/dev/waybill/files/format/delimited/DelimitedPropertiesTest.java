package dev.waybill.files.format.delimited;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.api.LoadException;
import dev.waybill.api.source.ReadRequest.Evidence;
import dev.waybill.files.format.delimited.TestReading.Table;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class DelimitedPropertiesTest {
  private static final String[] LINE_ENDS = {"\n", "\r\n", "\r"};

  /** Values that pull a column's type in different ways. */
  private static final String[][] KINDS = {
    {"1", "-2", "0", "1.5", "1.25", "1.500", "1,500", "1,5", "1.234.567", "007", "+5", "12E3"},
    {"1", "2.5", "1e300", "nan", "99999999999999999999", "0.12345678901234567891", "1e-30"},
    {"2024-01-02", "01/01/2024", "01/02/2024", "25/04/2024", "04/25/2024", "24-01-15", "10:30"},
    {
      "2024-01-02",
      "9999-01-02 03:04:05",
      "2024-01-02 03:04:05",
      "2024-01-02T03:04:05Z",
      "2024-01-02 03:04:05.0000000",
      "2024-01-02 03:04:05.000000001"
    },
    {"true", "FALSE", "t", "1", "x", "\"\"", " ", "infinity"}
  };

  private static String pick(Random random, String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private static String randomText(Random random, int length, String... parts) {
    StringBuilder text = new StringBuilder();
    for (int i = random.nextInt(length); i > 0; i--) {
      text.append(pick(random, parts));
    }
    return text.toString();
  }

  @Property(tries = 300, seed = "1")
  void tablesComeBackExactly(@ForAll long seed) {
    Random random = new Random(seed);
    String delimiter = pick(random, ",", ";", "\t", "|", "::", "§");
    String separator = delimiter + pick(random, "", "", " ");
    boolean backslashes = random.nextInt(4) == 0;
    boolean quoteAll = random.nextInt(4) == 0;
    boolean decimalComma = delimiter.equals(";") && random.nextBoolean();
    StringBuilder file = new StringBuilder(String.join(separator, "n", "t", "d", "day", "at", "u"));
    List<List<String>> rows = new ArrayList<>();
    List<Long> lines = new ArrayList<>();
    String[] parts = {"a", " ", "é", "😀", "\"", "\\", ",", ";", "\t", "|", ":", "\n", "\r", "§"};
    for (int i = random.nextInt(30); i >= 0; i--) {
      List<String> row =
          Arrays.asList(
              Long.toString(random.nextLong() >> random.nextInt(64)),
              randomText(random, 12, parts) + "x",
              new BigDecimal(new BigInteger(random.nextInt(120), random), 4).toPlainString(),
              LocalDate.ofEpochDay(random.nextInt(-700_000, 2_900_000)).toString(),
              LocalDateTime.ofEpochSecond(
                      random.nextInt(), random.nextInt(1000) * 1000, ZoneOffset.UTC)
                  .toString(),
              random.nextInt(4) == 0 ? null : randomText(random, 4, parts));
      List<String> fields = new ArrayList<>();
      for (String value : row) {
        String field = decimalComma && fields.size() == 2 ? value.replace('.', ',') : value;
        if (field != null && (quoteAll || !field.matches("[\\w.😀é\\\\-][\\w.😀é\\\\\" -]*"))) {
          String inner =
              backslashes
                  ? field.replace("\\", "\\\\").replace("\"", "\\\"")
                  : field.replace("\"", "\"\"");
          field = '"' + inner + '"';
        }
        fields.add(field == null ? "" : field);
      }
      file.append(pick(random, LINE_ENDS).repeat(random.nextInt(8) == 0 ? 2 : 1));
      lines.add(file.toString().lines().count() + 1);
      file.append(String.join(separator, fields));
      rows.add(row);
    }
    file.append(pick(random, "", "\n", "\r", "\r\n\r\n"));
    byte[] content =
        random.nextBoolean()
            ? file.toString().getBytes(UTF_8)
            : ("\uFEFF" + file).getBytes(random.nextBoolean() ? UTF_8 : UTF_16BE);

    Table table =
        TestReading.of()
            .file("x.csv", content)
            .with(options -> options.delimiter(",;\t|".contains(delimiter) ? null : delimiter))
            .with(options -> options.escape(backslashes ? "\\" : null))
            .limited(1 + random.nextInt(400), 1 + random.nextInt(400), 1 << 20)
            .read();

    assertThat(table.rows).isEqualTo(rows);
    assertThat(table.lines).isEqualTo(lines);
  }

  @Property(tries = 800, seed = "2")
  void aSampleGivesWhatTheWholeInputGives(@ForAll long seed) {
    Random random = new Random(seed);
    String[] kind = KINDS[random.nextInt(KINDS.length)];
    String delimiter = pick(random, ",", ";");
    StringBuilder file = new StringBuilder("v" + delimiter + "k\n");
    for (int i = random.nextInt(5); i >= 0; i--) {
      String value = random.nextInt(8) == 0 ? "" : pick(random, kind);
      file.append(value.contains(",") ? '"' + value + '"' : value).append(delimiter + "x\n");
    }
    TestReading reading = TestReading.of(file.toString()).withRejects();
    if (random.nextInt(3) == 0) {
      reading.into("v", pick(random, "BIGINT", "DECIMAL(12,3)", "DOUBLE", "DATE", "TIMESTAMP"));
    }
    Table whole = reading.read(Evidence.EVERYTHING);
    Table sampled = reading.limited(1 + random.nextInt(30), 1 + random.nextInt(30), 1000).read();

    assertThat(sampled.types).as("%s", file).isEqualTo(whole.types);
    assertThat(sampled.rows).as("%s", file).isEqualTo(whole.rows);
  }

  @Property(tries = 150, seed = "4")
  void lateValuesInAnyFileGiveWhatTheWholeInputGives(@ForAll long seed) {
    Random random = new Random(seed);
    String[][] kinds = {KINDS[random.nextInt(KINDS.length)], KINDS[random.nextInt(2)]};
    String[] texts = new String[1 + random.nextInt(4)];
    for (int i = 0; i < texts.length; i++) {
      StringBuilder file = new StringBuilder("v;w;k\n");
      for (int row = random.nextInt(150); row > 0; row--) {
        for (String[] kind : kinds) {
          file.append(random.nextInt(100) == 0 ? pick(random, kind) : kind[0]).append(';');
        }
        file.append("\"x\ny\"\n");
      }
      texts[i] = file.toString();
    }
    TestReading reading = TestReading.of(texts).withRejects();
    Table whole = reading.read(Evidence.EVERYTHING);
    Table mended = reading.limited(100 + random.nextInt(600), 20, 1000).read();

    assertThat(mended.types).isEqualTo(whole.types);
    assertThat(mended.rows).isEqualTo(whole.rows);
    assertThat(mended.lines).isEqualTo(whole.lines);
  }

  @Property(tries = 500, seed = "3")
  void chunkSizesChangeNothingEvenInBrokenFiles(@ForAll long seed) {
    Random random = new Random(seed);
    String header = pick(random, "a,b\n", "a, b\n", "a\n");
    String body =
        randomText(
            random, 40, "x", "-".repeat(20), ",", ", ", "\"", "\"", "\\", "\n", "\r", "\r\n", "#");
    TestReading reading =
        TestReading.of(header + body)
            .with(options -> options.skip(0).delimiter(",").comment(pick(random, "#", null)))
            .with(options -> options.escape(pick(random, "\\", null)))
            .withRejects();
    Object atOnce = outcome(reading);

    assertThat(outcome(reading.limited(1 + random.nextInt(12), 1000, 1000))).isEqualTo(atOnce);
  }

  @Property(tries = 40, seed = "4")
  void rowsThatAreSetAsideLeaveTheOthersInPlace(@ForAll long seed) {
    Random random = new Random(seed);
    int badOneIn = 1 + random.nextInt(40);
    String quote = pick(random, "\"", "'", "~");
    StringBuilder file = new StringBuilder("t,n,b,d\n");
    List<List<String>> rows = new ArrayList<>();
    List<String> rawTexts = new ArrayList<>();
    List<String> rejected = new ArrayList<>();
    for (int line = 2, end = random.nextInt(3, 400); line < end; line++) {
      String text =
          random.nextInt(4) == 0 ? null : randomText(random, 90, "a", "é", ",", "# ", quote);
      List<String> row =
          Arrays.asList(
              text, "" + line, pick(random, "true", "false", null), pick(random, "1.25", null));
      List<String> fields = new ArrayList<>(row);
      fields.replaceAll(field -> field == null ? "" : field);
      fields.set(0, text == null ? "" : quote + text.replace(quote, quote + quote) + quote);
      int fault = line > 2 && random.nextInt(badOneIn) == 0 ? random.nextInt(1, 5) : 0;
      if (fault == 4) {
        fields.add("extra");
      } else if (fault > 0) {
        fields.set(fault, "bad");
        fields.set(3, "worse");
      }
      String raw = String.join(",", fields);
      file.append(raw).append('\n');
      if (fault == 0) {
        rows.add(row);
        rawTexts.add(raw);
      } else {
        rejected.add(line + " " + Arrays.asList("n", "b", "d", null).get(fault - 1) + " " + raw);
      }
    }

    Table table =
        TestReading.of(file.toString())
            .with(options -> options.skip(0).delimiter(",").quote(quote))
            .declaring("n", "INTEGER")
            .declaring("b", "BOOLEAN")
            .declaring("d", "DECIMAL(9,2)")
            .withRejects()
            .read();

    assertThat(table.rows).isEqualTo(rows);
    assertThat(table.rawTexts).isEqualTo(rawTexts);
    assertThat(table.rejections)
        .map(bad -> bad.place().number() + " " + bad.column() + " " + bad.rawText())
        .isEqualTo(rejected);
  }

  @Test
  void theEarliestRowStopsTheLoadWhateverItsColumn() {
    TestReading reading =
        TestReading.of("a,b\n1,1\n2,x\ny,3\n4,4,4\n")
            .declaring("a", "BIGINT")
            .declaring("b", "BIGINT");
    assertThatThrownBy(reading.limited(1000, 4, 1000)::read)
        .hasMessageContaining("line 3, column \"b\"");
  }

  private static Object outcome(TestReading reading) {
    try {
      Table table = reading.read();
      return List.of(table.rows, table.lines, table.rawTexts, table.rejections, table.skipped);
    } catch (LoadException e) {
      return e.getMessage();
    }
  }
}
