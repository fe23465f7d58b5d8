package dev.waybill.folder;

import static dev.waybill.folder.FilesTestTarget.names;
import static dev.waybill.testkit.TargetTestBase.refusal;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.Mode;
import dev.waybill.api.TableReport;
import dev.waybill.api.Waybill;
import dev.waybill.api.options.OutputOptions;
import dev.waybill.api.type.ColumnMapping;
import dev.waybill.api.type.DataType;
import dev.waybill.testkit.EdgeValues;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.arrow.compression.CommonsCompressionFactory;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.ipc.ArrowFileReader;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class ArrowTargetTest {
  @TempDir Path folder;

  private Path file() {
    return folder.resolve("t.arrow");
  }

  /** The first column, by Arrow's own readers. */
  private static List<Object> values(Path file) throws IOException {
    List<Object> values = new ArrayList<>();
    try (BufferAllocator allocator = new RootAllocator();
        FileChannel in = FileChannel.open(file);
        ArrowReader reader =
            file.toString().endsWith(".arrows")
                ? new ArrowStreamReader(in, allocator, CommonsCompressionFactory.INSTANCE)
                : new ArrowFileReader(in, allocator, CommonsCompressionFactory.INSTANCE)) {
      while (reader.loadNextBatch()) {
        FieldVector first = reader.getVectorSchemaRoot().getVector(0);
        IntStream.range(0, first.getValueCount()).forEach(row -> values.add(first.getObject(row)));
      }
    }
    return values;
  }

  @ParameterizedTest
  @CsvSource({"t.arrow, none", "t.FEATHER, zstd", "t.ipc, none", "t.arrows, zstd"})
  void rowsKeepTheirOrderAndAReplaceCountsThem(String name, String codec) throws IOException {
    Path file = folder.resolve(name);
    OutputOptions options = new OutputOptions(List.of(), codec, null);
    Load.query("FROM range(30000)").to(file).outputOptions(options).run();
    assertThat(values(file)).isEqualTo(LongStream.range(0, 30_000).boxed().toList());
    assertThat(Files.size(file) < 30_000 * Long.BYTES).isEqualTo(codec.equals("zstd"));

    Waybill replace = Load.query("FROM range(0)").to(file).mode(Mode.REPLACE).allowEmpty().run();
    assertThat(replace.tables().get(0).rowsRemoved()).isEqualTo(30_000);
    assertThat(values(file)).isEmpty();
  }

  @Test
  void aRoundTripKeepsTypesAndValues() {
    List<EdgeValues> edges = new ArrayList<>(EdgeValues.all());
    // The values of 39 digits are refused, as in Parquet.
    edges.removeAll(EdgeValues.ofTypes("HUGEINT", "UHUGEINT"));
    edges.add(
        new EdgeValues(
            DataType.parse("MAP(UUID, STRUCT(j JSON, u UUID[]))"),
            List.of("{\"%s\":{\"j\":[1],\"u\":[null,\"%1$s\"]}}".formatted(new UUID(1, -2)))));
    String rows = EdgeValues.table(edges).replace("24:00:00", "12:00:00");

    TableReport written = Load.query(rows).to(file()).verifyValues().run().tables().get(0);
    TableReport read = Load.from(file()).to(folder.resolve("t.arrows")).run().tables().get(0);

    assertThat(read.columns())
        .map(ColumnMapping::sourceType)
        .isEqualTo(written.columns().stream().map(ColumnMapping::delivered).toList());
    assertThat(read.columns())
        .map(ColumnMapping::typeName)
        .contains(
            "UUID", "JSON", "INTERVAL", "TIMESTAMPTZ(9)", "MAP(UUID, STRUCT(j JSON, u UUID[]))");
  }

  @Test
  void uuidAndJsonAreTheCanonicalExtensions() throws IOException {
    Load.query("SELECT '00112233-4455-6677-8899-aabbccddeeff'::UUID AS u, '1'::JSON AS j")
        .to(file())
        .run();
    assertThat(Files.readString(file(), ISO_8859_1))
        .contains("arrow.uuid", "arrow.json")
        .contains(
            new String(HexFormat.of().parseHex("00112233445566778899aabbccddeeff"), ISO_8859_1));
  }

  @Test
  void whatArrowDoesNotHoldIsRefused() throws IOException {
    Load load = Load.query("SELECT TIME '24:00:00' AS t").to(file());
    assertThat(refusal(load)).hasMessageContaining("--type \"t=VARCHAR\"");
    assertThat(refusal(load.outputOptions(new OutputOptions(List.of(), "snappy", null))))
        .hasMessageContaining("choose zstd or none");
    assertThat(names(folder)).isEmpty();

    load.outputOptions(OutputOptions.DEFAULT).type("t", "VARCHAR").run();
    assertThat(values(file())).map(Object::toString).containsExactly("24:00:00");
  }

  @Test
  void aFileThatIsNoArrowCanBeReplaced() throws IOException {
    Files.writeString(file(), "ARROW1, and nothing more");
    Waybill replace = Load.query("SELECT 1 AS id").to(file()).mode(Mode.REPLACE).run();
    assertThat(replace.tables().get(0).rowsRemoved()).isNull();
    assertThat(values(file())).containsExactly(1);
  }
}
