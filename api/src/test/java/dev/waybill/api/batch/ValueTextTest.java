package dev.waybill.api.batch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.type.DataType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.IntervalMonthDayNanoVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.UInt8Vector;
import org.apache.arrow.vector.VarBinaryVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.StructVector;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValueTextTest {
  /** The text and the JSON of the first row. */
  private static List<String> spell(String typeName, Consumer<FieldVector> fill) {
    DataType type = DataType.parse(typeName);
    try (RootAllocator allocator = new RootAllocator();
        FieldVector vector = BatchLayout.field("v", type).createVector(allocator)) {
      vector.allocateNew();
      fill.accept(vector);
      vector.setValueCount(1);
      ValueText text = ValueText.of(vector, type);
      return List.of(String.valueOf(text.text(0)), text.json(0));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "2e23, 2e+23, 2e+23",
    "1e10, 10000000000.0, 10000000000.0",
    "0.00012, 0.00012, 0.00012",
    "-1.5e-7, -1.5e-07, -1.5e-07",
    "-0.0, -0.0, -0.0",
    "NaN, NaN, \"NaN\"",
    "-Infinity, -Infinity, \"-Infinity\""
  })
  void doublesAreShortest(double value, String text, String json) {
    assertThat(spell("DOUBLE", v -> ((Float8Vector) v).set(0, value))).containsExactly(text, json);
  }

  @ParameterizedTest
  @CsvSource({
    "0, 1970-01-01",
    "-719163, 0001-12-31 (BC)",
    "2932897, 10000-01-01",
    "-2147483647, -infinity"
  })
  void datesCoverEveryEra(int days, String text) {
    assertThat(spell("DATE", v -> ((DateDayVector) v).set(0, days)))
        .containsExactly(text, '"' + text + '"');
  }

  @ParameterizedTest
  @CsvSource({
    "TIMESTAMP, -1, 1969-12-31 23:59:59.999999",
    "TIMESTAMP(9), 1050, 1970-01-01 00:00:00.00000105",
    "TIMESTAMPTZ, 3600000000, 1970-01-01 01:00:00+00",
    "TIMESTAMPTZ, 9223372036854775807, infinity"
  })
  void timestampsKeepTheirFraction(String type, long ticks, String text) {
    assertThat(spell(type, v -> ((TimeStampVector) v).set(0, ticks))).startsWith(text);
  }

  @ParameterizedTest
  @CsvSource({
    "0, 0, 0, 00:00:00",
    "14, -1, 0, 1 year 2 months -1 day",
    "0, 2, -90000500000000, 2 days -25:00:00.5"
  })
  void intervalsKeepTheirThreeParts(int months, int days, long nanos, String text) {
    assertThat(spell("INTERVAL", v -> ((IntervalMonthDayNanoVector) v).set(0, months, days, nanos)))
        .startsWith(text);
  }

  @Test
  void numbersAndBlobsKeepEveryDigit() {
    assertThat(spell("UBIGINT", v -> ((UInt8Vector) v).set(0, -1L)))
        .containsOnly("18446744073709551615");
    assertThat(spell("DECIMAL(20,10)", v -> ((DecimalVector) v).set(0, BigDecimal.valueOf(10, 10))))
        .containsOnly("0.0000000010");
    assertThat(spell("BLOB", v -> ((VarBinaryVector) v).setSafe(0, new byte[] {0, -1})))
        .containsExactly("\\x00ff", "\"\\\\x00ff\"");
  }

  @Test
  void decimalsOfEveryLengthAreSpelledAsBigDecimalSpellsThem() {
    Random random = new Random(17);
    for (int i = 0; i < 2000; i++) {
      BigInteger digits =
          random.nextBoolean()
              ? new BigInteger(random.nextInt(127), random)
              : BigInteger.valueOf(random.nextBoolean() ? 2 : 10)
                  .pow(random.nextInt(38))
                  .shiftLeft(random.nextInt(2) * 64)
                  .subtract(BigInteger.valueOf(random.nextInt(2)))
                  .mod(BigInteger.TEN.pow(38));
      BigDecimal value =
          new BigDecimal(random.nextBoolean() ? digits : digits.negate(), random.nextInt(39));
      assertThat(spell("DECIMAL(38," + value.scale() + ")", v -> ((DecimalVector) v).set(0, value)))
          .containsOnly(value.toPlainString());
    }
  }

  @Test
  void nestedValuesAreJson() {
    List<String> spelled =
        spell(
            "STRUCT(a VARCHAR[], b INTEGER)",
            vector -> {
              StructVector struct = (StructVector) vector;
              struct.setIndexDefined(0);
              ListVector list = (ListVector) struct.getChild("a");
              list.startNewValue(0);
              ((VarCharVector) list.getDataVector()).setSafe(0, "\"é\n".getBytes(UTF_8));
              list.endValue(0, 2);
            });
    assertThat(spelled).containsOnly("{\"a\":[\"\\\"é\\n\",null],\"b\":null}");
  }
}
