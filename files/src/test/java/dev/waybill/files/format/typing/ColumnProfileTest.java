package dev.waybill.files.format.typing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.options.FileOptions;
import dev.waybill.api.source.Origins;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.ReadRequest.Evidence;
import dev.waybill.api.type.DataType;
import dev.waybill.files.format.typing.TypingRules.DecimalMark;
import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.List;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.junit.jupiter.api.Test;

class ColumnProfileTest {
  private static final Origins ORIGINS = new Origins(List.of("book.xlsx"), "row");

  private final ColumnProfile profile =
      new TypingRules(FileOptions.DEFAULT, ReadRequest.DEFAULT, ZoneOffset.UTC, DecimalMark.UNKNOWN)
          .profile("v");

  @Test
  void aCanonicalNumberKeepsItsMeaningAmongDecimalCommas() {
    byte[] real = "1.500".getBytes(UTF_8);
    byte[] typed = "2.000,5".getBytes(UTF_8);
    profile.observeCanonical(real, 0, real.length, 1);
    assertThat(profile.type()).isEqualTo(DataType.decimal(18, 3));
    profile.observe(typed, 0, typed.length, 2);
    ColumnPlan plan = profile.decide(Evidence.EVERYTHING, ORIGINS);

    try (RootAllocator allocator = new RootAllocator();
        FieldVector vector = plan.newVector(allocator, 2, 0)) {
      ColumnWriter writer = plan.writer(vector);
      writer.writeCanonical(0, real, 0, real.length);
      writer.write(1, typed, 0, typed.length);
      writer.finish(2);
      assertThat(vector.getObject(0)).isEqualTo(new BigDecimal("1.500"));
      assertThat(vector.getObject(1)).isEqualTo(new BigDecimal("2000.500"));
    }
  }

  @Test
  void aVectorGrowsAndRowsLeftOutAreNull() {
    byte[] text = "some text".getBytes(UTF_8);
    ColumnPlan plan = profile.decide(Evidence.SAMPLE, ORIGINS);

    try (RootAllocator allocator = new RootAllocator();
        FieldVector vector = plan.newVector(allocator, 1, 0)) {
      ColumnWriter writer = plan.writer(vector);
      for (int row = 0; row < 9000; row += 3) {
        writer.write(row, text, 0, text.length);
      }
      writer.finish(20_000);
      assertThat(vector.getNullCount()).isEqualTo(17_000);
      assertThat(vector.getObject(8997)).hasToString("some text");
    }
  }
}
