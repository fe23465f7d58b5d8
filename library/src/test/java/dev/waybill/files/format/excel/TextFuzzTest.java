package dev.waybill.files.format.excel;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.waybill.api.Cancellation;
import dev.waybill.api.Location;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.options.FileOptions;
import dev.waybill.api.options.Percent;
import dev.waybill.api.run.LoadScope;
import dev.waybill.api.run.Resources;
import dev.waybill.api.source.BatchScan;
import dev.waybill.api.source.ReadAccount;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.SourceTable;
import dev.waybill.api.source.Split;
import dev.waybill.api.type.DataType;
import dev.waybill.files.format.excel.TestWorkbook.Raw;
import dev.waybill.files.format.excel.TestWorkbook.Styled;
import dev.waybill.files.source.FileLoads;
import dev.waybill.files.source.FileSource;
import dev.waybill.testkit.Fuzzer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.util.ValueVectorUtility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.ThrowingConsumer;

/** Damaged copies of text, JSON and workbooks; see {@link Fuzzer} for a longer search. */
class TextFuzzTest extends FileLoads {
  private static List<byte[]> texts(String... texts) {
    return Arrays.stream(texts).map(text -> text.replace('`', '"').getBytes(UTF_8)).toList();
  }

  /** A reader that refused everything would pass too, so it must take the first seed. */
  private static void fuzz(List<byte[]> seeds, int rounds, ThrowingConsumer<byte[]> reader) {
    assertThatCode(() -> reader.accept(seeds.get(0))).doesNotThrowAnyException();
    Fuzzer.run(seeds, rounds, 1, reader);
  }

  private static <T> T choose(List<T> choices, byte[] content, List<byte[]> seeds) {
    return choices.get(
        Math.floorMod(Arrays.hashCode(content) - Arrays.hashCode(seeds.get(0)), choices.size()));
  }

  /** Reads every batch, with bad rows set aside. */
  private void read(String name, byte[] content, FileOptions options, Map<String, DataType> types)
      throws IOException {
    Path file = write(name, content);
    try (LoadScope scope =
        new LoadScope(Resources.of(1, 256L << 20, targetFolder, null), true, new Cancellation())) {
      SourceTable table =
          FileSource.open(List.of(Location.of(file.toString())), options, false, scope.context())
              .tables()
              .get(0);
      BatchScan scan =
          (BatchScan)
              table.plan(
                  new ReadRequest(null, null, Map.of(), types, ReadRequest.Evidence.EVERYTHING));
      for (Split split : scan.splits()) {
        try (BatchReader reader = scan.read(split, ReadAccount.NONE)) {
          for (Batch next = reader.next(); next != null; next = reader.next()) {
            try (Batch batch = next) {
              batch.allVectors().forEach(ValueVectorUtility::validateFull);
            }
          }
        }
      }
    }
  }

  @Test
  void delimitedText() {
    List<FileOptions> options =
        List.of(
            FileOptions.DEFAULT,
            FileOptions.builder()
                .escape("\\")
                .comment("#")
                .padShortRows(true)
                .percent(Percent.FRACTION)
                .build(),
            FileOptions.builder().widths(List.of(3, 9, 30)).build());
    List<byte[]> seeds =
        texts(
            "id,name,price,day\n1,`Lee, ``Al```,$1.50,2024-03-05\n2,`two\nlines`,NA,2019. 4. 19.\n3,Zoë,(37%),\n",
            "`Account`;`DE00`\r\n``\r\n\r\n`Date`;`Payee`;`price`\r\n`25.08.23`;`Ann`;`1.234,50 €`\r\n",
            "sep=|\nid| at| ok|\n1| 2024-03-05T10:00:00.5+02| true|\n",
            "id name  price\n-- ----- -----\n 1 'Ann'  1e-3\n",
            "`a`\t`b`\n`1`\t5\t`x\\``\n");
    fuzz(
        seeds,
        40,
        content ->
            read(
                "fuzz.csv",
                content,
                choose(options, content, seeds),
                content.length % 2 == 0 ? Map.of() : Map.of("price", DataType.decimal(9, 2))));
  }

  @Test
  void json() {
    List<FileOptions> options =
        List.of(
            FileOptions.DEFAULT,
            FileOptions.builder().flatten(true).build(),
            FileOptions.builder().records("data.*").flatten(true).build(),
            FileOptions.builder().records("data").build());
    List<byte[]> seeds =
        texts(
            "{`id`:1,`a`:{`b`:[1.5,null],`c`:{}},`s`:`\\u00e9\\n`}\n{`id`:`NA`,`a`:null,`d`:`2024-03-05`}\n",
            "[\n{`a`:{`b`:{`c`:1e30}},`l`:[{`x`:true}]},\n{`a_b`:2}\n]",
            "{`meta`:{`n`:[1,`]`]},\n`data`:[{`a`:1},\n{`a`:{`b`:2}}],`next`:null}",
            "{`data`:{`1`:{`a`:1},`2`:[{`b`:2}],`3\\``:7}}",
            "{`1`:1,`2`:2,`3`:3}");
    fuzz(
        seeds,
        40,
        content -> read("fuzz.json", content, choose(options, content, seeds), Map.of()));
  }

  /** The parts are damaged before they are packed, or their checksums would refuse nearly all. */
  @Test
  void xlsx() {
    TestWorkbook workbook = TestWorkbook.sheet().row("Title").row("n", "s", "day", "code");
    workbook.row(1.5, "1.10", new Styled("45356.5", 22), new Styled("731", "00000"));
    workbook.row(
        true,
        new Raw(" t='inlineStr'><is><r><t>_x0041_</t></r></is>"),
        new Styled("1.5", 46),
        new Raw("><f>1/0</f>"));
    List<byte[]> parts = new ArrayList<>();
    workbook.bytes(
        part -> {
          parts.add(part.getBytes(UTF_8));
          return new byte[0];
        });
    fuzz(
        List.of(workbook.bytes()),
        5,
        content -> read("fuzz.xlsx", content, FileOptions.DEFAULT, Map.of()));
    for (byte[] whole : parts) {
      fuzz(
          List.of(whole),
          4,
          damaged ->
              read(
                  "fuzz.xlsx",
                  workbook.bytes(
                      part ->
                          Arrays.equals(part.getBytes(UTF_8), whole)
                              ? damaged
                              : part.getBytes(UTF_8)),
                  FileOptions.DEFAULT,
                  Map.of()));
    }
  }

  @Test
  void xls() throws IOException {
    fuzz(
        List.of(XlsTest.sample("kinds.xls"), XlsTest.sample("kinds-calculated.xls")),
        10,
        content -> read("fuzz.xls", content, FileOptions.DEFAULT, Map.of()));
  }
}
