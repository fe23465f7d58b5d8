package dev.waybill.sql.scan;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.api.Cancellation;
import dev.waybill.api.LoadContext;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.run.LoadScope;
import dev.waybill.api.run.Resources;
import java.util.List;
import org.apache.arrow.vector.VarCharVector;
import org.junit.jupiter.api.Test;

class WideRowsTest {
  @Test
  void theMemoryForReadingHugeRowsCountsToo() {
    try (LoadScope scope =
            new LoadScope(Resources.of(1, 512L << 20, null, null), false, new Cancellation());
        WideRows rows = new WideRows(rowsOf(20 << 20, scope.context()), scope.context())) {
      for (int i = 0; i < 14; i++) {
        rows.next().close();
      }
      assertThatThrownBy(rows::next).hasMessageContaining("rows of about 20480 KB");
    }
  }

  private static BatchReader rowsOf(int bytes, LoadContext context) {
    byte[] text = new byte[bytes];
    return new BatchReader() {
      @Override
      public Batch next() {
        VarCharVector vector = new VarCharVector("text", context.allocator());
        vector.allocateNew(bytes, 1);
        vector.set(0, text);
        vector.setValueCount(1);
        return Batch.of(1, List.of(vector));
      }

      @Override
      public void close() {}
    };
  }
}
