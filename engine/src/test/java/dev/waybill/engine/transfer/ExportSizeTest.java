package dev.waybill.engine.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.api.Cancellation;
import dev.waybill.api.TableName;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.run.LoadScope;
import dev.waybill.api.run.Resources;
import dev.waybill.api.target.Shortcuts;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.stream.IntStream;
import org.apache.arrow.vector.VarCharVector;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ExportSizeTest {
  private static final int MEGABYTE = 1 << 20;

  @AutoClose
  private final LoadScope scope =
      new LoadScope(Resources.of(1, 512L * MEGABYTE, null, null), false, new Cancellation());

  @Test
  void aRunOfWideRowsHasTheLoadStartAgainWithBatchesThatFit() {
    assertThatThrownBy(() -> attempt(rowsOf(MEGABYTE, 200)))
        .isInstanceOf(Shortcuts.FailedException.class);

    assertThat(attempt(rowsOf(MEGABYTE, 200))).isEqualTo(64);
  }

  @Test
  void oneHugeRowChangesNothing() {
    assertThat(attempt(IntStream.of(10, 10, 70 * MEGABYTE, 10, 10))).isEqualTo(8192);
  }

  @Test
  void aLoadThatCannotStartAgainGoesOn() {
    Shortcuts.of(scope.context()).ruleOutAll();

    assertThat(attempt(rowsOf(MEGABYTE, 200))).isEqualTo(8192);
  }

  private static IntStream rowsOf(int bytes, int count) {
    return IntStream.range(0, count).map(row -> bytes);
  }

  /** Reads rows of these sizes, and returns how many were exported at once. */
  private long attempt(IntStream rowBytes) {
    ExportSize size = new ExportSize(TableName.parse("t"), scope.context());
    long rows = size.decide(8192);
    try (BatchReader batches = size.watching(oneByOne(rowBytes.iterator()))) {
      for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
        batch.close();
      }
    }
    return rows;
  }

  private BatchReader oneByOne(PrimitiveIterator.OfInt rowBytes) {
    return new BatchReader() {
      @Override
      public Batch next() {
        if (!rowBytes.hasNext()) {
          return null;
        }
        VarCharVector vector = new VarCharVector("text", scope.context().allocator());
        vector.setSafe(0, new byte[rowBytes.nextInt()]);
        vector.setValueCount(1);
        return Batch.of(1, List.of(vector));
      }

      @Override
      public void close() {}
    };
  }
}
