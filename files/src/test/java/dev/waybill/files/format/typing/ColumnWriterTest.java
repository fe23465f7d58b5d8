package dev.waybill.files.format.typing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.options.FileOptions;
import dev.waybill.api.source.Origins;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.ReadRequest.Evidence;
import dev.waybill.api.type.DataType;
import dev.waybill.files.format.typing.ColumnWriter.Outcome;
import dev.waybill.files.format.typing.TypingRules.DecimalMark;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.junit.jupiter.api.Test;

/** Holds the values that are read a word at a time against the JDK's parsers. */
class ColumnWriterTest {
  private static final int TRIES = 5_000;
  private static final TypingRules RULES =
      new TypingRules(FileOptions.DEFAULT, ReadRequest.DEFAULT, ZoneOffset.UTC, DecimalMark.POINT);

  private final Random random = new Random(1);

  @Test
  void aPlainNumberIsWhatItsPatternSays() {
    PlainNumber number = new PlainNumber();
    for (int i = 0; i < 4 * TRIES; i++) {
      String text = damage(number(), "-./:0é");
      byte[] bytes = (text + "12345678").getBytes(UTF_8);
      boolean plain =
          text.matches("-?(0|[1-9]\\d*)(\\.\\d+)?")
              && text.replaceAll("^-?0|\\D", "").length() <= 19
              && new BigDecimal(text).unscaledValue().abs().bitLength() < 64;

      assertThat(number.read(bytes, 0, bytes.length - 8, (byte) '.')).as(text).isEqualTo(plain);
      if (plain) {
        assertThat(BigDecimal.valueOf(number.digits, number.fraction))
            .isEqualTo(new BigDecimal(text).abs());
        assertThat(number.sign < 0).isEqualTo(text.startsWith("-"));
        assertThat(number.whole).isEqualTo(text.replaceAll("^-?0|^-|\\..*", "").length());
      }
    }
  }

  @Test
  void aLoneMinusIsNoNumberWhateverFollowsIt() {
    byte[] bytes = "-12.45678".getBytes(UTF_8);

    assertThat(new PlainNumber().read(bytes, 0, 1, (byte) '.')).isFalse();
  }

  @Test
  void numbersAreStoredExactlyOrRefused() {
    check("BIGINT", this::number, text -> new BigDecimal(text).longValueExact());
    check("SMALLINT", this::number, text -> new BigDecimal(text).shortValueExact());
    check("DOUBLE", this::number, Double::valueOf);
    check("DOUBLE", random -> Double.toString(random.nextDouble() * 1000), Double::valueOf);
    check("FLOAT", this::number, Float::valueOf);
    check(
        "DECIMAL(30,20)",
        this::number,
        text -> {
          BigDecimal value = new BigDecimal(text).setScale(20);
          return value.precision() > 30 ? null : value;
        });
  }

  @Test
  void timesAreStoredExactlyOrRefused() {
    check(
        "DATE",
        random -> damage(moment().toLocalDate().toString(), "0129"),
        text -> text.startsWith("0000") ? null : (int) LocalDate.parse(text).toEpochDay());
    check(
        "TIMESTAMP(9)",
        random -> {
          String text = moment().format(DateTimeFormatter.ISO_LOCAL_DATE_TIME);
          return text.substring(0, 11) + damage(text.substring(11), "0369x");
        },
        text -> text.matches(".{11}\\d\\d:\\d\\d:\\d\\d.*") ? LocalDateTime.parse(text) : null);
    check(
        "TIMESTAMPTZ",
        random ->
            moment()
                .truncatedTo(ChronoUnit.MICROS)
                .atOffset(ZoneOffset.ofTotalSeconds(random.nextInt(-8, 8) * 2700))
                .format(DateTimeFormatter.ISO_OFFSET_DATE_TIME),
        text -> {
          OffsetDateTime time = OffsetDateTime.parse(text);
          return time.toEpochSecond() * 1_000_000 + time.getNano() / 1000;
        });
  }

  @Test
  void onlyDoublesOfDifferentSizesAreLikelyToWiden() {
    assertThat(profile("21.529509020857144", "0.11922477257142858").isLikelyToWiden()).isTrue();
    assertThat(profile("48.856614000000015", "52.5").isLikelyToWiden()).isFalse();
    assertThat(profile("100", "0.123456789012345678").isLikelyToWiden()).isFalse();
    assertThat(profile("1234567890123456", "0.25").isLikelyToWiden()).isFalse();
  }

  private static ColumnProfile profile(String... values) {
    ColumnProfile profile = RULES.profile("v");
    for (String value : values) {
      profile.observe(value.getBytes(UTF_8), 0, value.length(), 0);
    }
    return profile;
  }

  /** The oracle throws, or gives null, for a value that is to be refused. */
  private void check(String type, Function<Random, String> texts, Function<String, Object> oracle) {
    ColumnPlan plan =
        RULES
            .profile("v", DataType.parse(type), true)
            .decide(Evidence.EVERYTHING, new Origins(List.of(), "row"));
    try (RootAllocator allocator = new RootAllocator();
        FieldVector vector = plan.newVector(allocator, 1, 0)) {
      ColumnWriter writer = plan.writer(vector);
      for (int row = 0; row < TRIES; row++) {
        String text = texts.apply(random);
        Outcome outcome = writer.write(row, text.getBytes(UTF_8), 0, text.length());
        assertThat(outcome == Outcome.WRITTEN ? vector.getObject(row) : null)
            .as("%s as %s", text, type)
            .isEqualTo(orNull(oracle, text));
      }
    }
  }

  private static Object orNull(Function<String, Object> oracle, String text) {
    try {
      return oracle.apply(text);
    } catch (RuntimeException refused) {
      return null;
    }
  }

  private String number() {
    return number(random);
  }

  private String number(Random from) {
    long digits = from.nextLong() >> from.nextInt(64);
    return BigDecimal.valueOf(digits, from.nextBoolean() ? 0 : from.nextInt(22)).toPlainString();
  }

  private LocalDateTime moment() {
    int nanos = random.nextInt(1_000_000_000);
    int unit = (int) Math.pow(10, random.nextInt(10));
    return LocalDateTime.ofEpochSecond(random.nextInt(), nanos / unit * unit, ZoneOffset.UTC);
  }

  /** Sometimes puts one of these characters in place of a digit. */
  private String damage(String text, String characters) {
    int at = random.nextInt(2 * text.length());
    if (at >= text.length() || !Character.isDigit(text.charAt(at))) {
      return text;
    }
    char other = characters.charAt(random.nextInt(characters.length()));
    return text.substring(0, at) + other + text.substring(at + 1);
  }
}
