package dev.waybill.iceberg;

import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Load;
import dev.waybill.api.Mode;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChecksumsTest {
  private static final Schema IDS = new Schema(required(1, "id", Types.IntegerType.get()));

  @ParameterizedTest
  @ValueSource(strings = {"data", "positions", "values"})
  void aPageThatFailsItsChecksumStopsTheLoad(String kind, @TempDir Path folder) throws IOException {
    TestCatalog catalog = new TestCatalog(folder.resolve("warehouse"));
    Table table = catalog.create("t", IDS, PartitionSpec.unpartitioned(), 2);
    DataFile data = Rows.append(table, Rows.of(IDS, 1), Rows.of(IDS, 2));
    String damaged = data.location();
    if (!kind.equals("data")) {
      if (kind.equals("positions")) {
        Rows.deleteAt(table, data, 0);
      } else {
        Rows.deleteEqual(table, null, IDS, Rows.of(IDS, 1));
      }
      damaged = Rows.files(table, Expressions.alwaysTrue()).get(0).deletes().get(0).location();
    }
    Load load = Load.from(catalog.location()).to(folder.resolve("out.csv")).mode(Mode.REPLACE);
    load.run();

    // Only the checksum changes, so nothing else can notice.
    Path file = Path.of(damaged.replaceFirst("^file:", ""));
    byte[] bytes = Files.readAllBytes(file);
    PageHeader first = Util.readPageHeader(new ByteArrayInputStream(bytes, 4, bytes.length - 4));
    ByteArrayOutputStream header = new ByteArrayOutputStream();
    Util.writePageHeader(first.setCrc(first.crc ^ 1), header);
    System.arraycopy(header.toByteArray(), 0, bytes, 4, header.size());
    Files.write(file, bytes);
    assertThatThrownBy(load::run)
        .hasMessageContainingAll(file.getFileName().toString(), "fails its checksum");
  }
}
