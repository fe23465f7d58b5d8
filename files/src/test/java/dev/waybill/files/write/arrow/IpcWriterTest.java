package dev.waybill.files.write.arrow;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.batch.Batch;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class IpcWriterTest {
  @Test
  void whatLiesUnderANullIsNotWritten(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("t.arrows");
    List<Column> columns = List.of(Column.of("v", DataType.BIGINT));
    try (BufferAllocator allocator = new RootAllocator();
        IpcWriter writer =
            new IpcWriter(file, columns, IpcFormat.Framing.STREAM, false, allocator)) {
      BigIntVector values = new BigIntVector("v", allocator);
      values.setSafe(0, 0);
      values.getDataBuffer().setBytes(0, "_shown___hidden_".getBytes(ISO_8859_1));
      values.setValueCount(2);
      writer.add(Batch.of(2, List.of(values)), null);
      assertThat(writer.finish()).isEqualTo(2);
    }
    assertThat(Files.readString(file, ISO_8859_1)).contains("_shown__").doesNotContain("hidden");
  }
}
