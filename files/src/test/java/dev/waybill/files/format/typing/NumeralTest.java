package dev.waybill.files.format.typing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class NumeralTest {
  @Property(tries = 3000, seed = "1")
  void agreesWithTheJdkOnWhatADoubleHolds(@ForAll long seed) {
    Random random = new Random(seed);
    BigDecimal number =
        BigDecimal.valueOf(random.nextLong() >> random.nextInt(16), random.nextInt(-5, 30))
            .stripTrailingZeros();
    byte[] text = number.toString().getBytes(UTF_8);
    double nearest = Double.parseDouble(number.toString());
    boolean printedAgain =
        Stream.of(RoundingMode.HALF_UP, RoundingMode.HALF_DOWN)
            .map(mode -> new BigDecimal(nearest).round(new MathContext(number.precision(), mode)))
            .anyMatch(printed -> printed.compareTo(number) == 0);

    Numeral numeral = new Numeral();
    assertThat(numeral.read(text, 0, text.length, '.')).isTrue();
    assertThat(numeral.toDouble()).isEqualTo(nearest);
    assertThat(numeral.survivesDouble()).as("%s", number).isEqualTo(printedAgain);
  }
}
