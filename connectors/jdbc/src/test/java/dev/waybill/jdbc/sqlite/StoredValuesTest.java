package dev.waybill.jdbc.sqlite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.batch.BatchLayout;
import dev.waybill.api.type.DataType;
import dev.waybill.jdbc.read.Decoding;
import dev.waybill.jdbc.read.UndecodableValueException;
import dev.waybill.jdbc.type.JdbcColumn;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.DecimalVector;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Compares the reading and writing of values with what the JDK's classes make of them. */
class StoredValuesTest {
  private static final String DATE = "\\d{4}-\\d\\d-\\d\\d";
  private static final String CLOCK = DATE + "[ T]\\d\\d:\\d\\d:\\d\\d(\\.\\d{1,6})?";

  private final Random random = new Random(17);

  @Test
  void timesAreReadAsJavaReadsThem() {
    List<String> sound =
        List.of(
            "2024-02-29",
            "2023-12-31 23:59:59",
            "0001-01-01T00:00:00.125",
            "2024-03-01 14:30:00.123456Z",
            "1999-10-31 02:30:10-09:30",
            "2024-03-01T14:30:00.5+18:00");
    for (int i = 0; i < 10_000; i++) {
      String text = spoiled(sound.get(i % sound.size()), "0123456789-+:. TZ");
      String iso = text.replace(' ', 'T');
      StoredText stored = new StoredText(text.getBytes(UTF_8));
      assertThat(orNull(stored::date))
          .as(text)
          .isEqualTo(text.matches(DATE) ? orNull(() -> LocalDate.parse(iso)) : null);
      assertThat(orNull(stored::timestamp))
          .as(text)
          .isEqualTo(text.matches(CLOCK) ? orNull(() -> LocalDateTime.parse(iso)) : null);
      assertThat(orNull(stored::instant))
          .as(text)
          .isEqualTo(
              text.matches(CLOCK + "(Z|[+-]\\d\\d:\\d\\d)") ? orNull(() -> inUtc(iso)) : null);
    }
  }

  private static LocalDateTime inUtc(String iso) {
    return OffsetDateTime.parse(iso).withOffsetSameInstant(ZoneOffset.UTC).toLocalDateTime();
  }

  private static @Nullable Object orNull(Supplier<@Nullable Object> parse) {
    try {
      return parse.get();
    } catch (DateTimeException e) {
      return null;
    }
  }

  /** Now and then changes, adds or drops a character. */
  private String spoiled(String text, String characters) {
    int at = random.nextInt(text.length());
    String other = String.valueOf(characters.charAt(random.nextInt(characters.length())));
    return random.nextInt(3) == 0
        ? text
        : text.substring(0, at)
            + (random.nextInt(4) == 0 ? "" : other)
            + text.substring(random.nextInt(4) == 0 ? at : at + 1);
  }

  @Test
  void decimalsAreReadExactlyOrNotAtAll() throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:sqlite::memory:");
        PreparedStatement echo = connection.prepareStatement("SELECT ?");
        RootAllocator allocator = new RootAllocator()) {
      for (int i = 0; i < 5000; i++) {
        int size = random.nextInt(1, 39);
        DataType type = DataType.decimal(size, random.nextInt(size + 1));
        BigDecimal number = decimal(size + 1, random.nextInt(type.scale() + 2));
        BigDecimal expected = number;
        if (number.precision() <= DeclaredType.DOUBLE_DIGITS && random.nextBoolean()) {
          echo.setObject(
              1, number.scale() == 0 ? (Object) number.longValue() : number.doubleValue());
        } else {
          String text = spoiled(number.toPlainString(), "00123456789-.e ");
          echo.setString(1, text);
          boolean plain = text.matches("-?(0|[1-9]\\d{0,37})(\\.\\d{1,38})?");
          expected = plain ? new BigDecimal(text) : null;
        }
        assertThat(read(echo, type, allocator)).as("%s", type).isEqualTo(fitted(expected, type));
      }
    }
  }

  private BigDecimal decimal(int mostDigits, int scale) {
    BigInteger limit = BigInteger.TEN.pow(random.nextInt(mostDigits + 1));
    BigInteger digits = new BigInteger(140, random).mod(limit);
    return new BigDecimal(random.nextBoolean() ? digits : digits.negate(), scale);
  }

  private static @Nullable BigDecimal fitted(@Nullable BigDecimal number, DataType type) {
    if (number == null || number.stripTrailingZeros().scale() > type.scale()) {
      return null;
    }
    BigDecimal scaled = number.setScale(type.scale());
    return scaled.precision() > type.size() ? null : scaled;
  }

  private static @Nullable BigDecimal read(
      PreparedStatement query, DataType type, RootAllocator allocator) throws SQLException {
    Decoding decoding =
        new StoredValues(Fetch.AS_BYTES).decodings(DeclaredType.parse(type.toString())).get(0);
    try (ResultSet result = query.executeQuery();
        DecimalVector vector = vector(type, allocator)) {
      result.next();
      decoding.decoder().decode(result, 1, vector, 0);
      return vector.getObject(0);
    } catch (UndecodableValueException e) {
      return null;
    }
  }

  private static DecimalVector vector(DataType type, RootAllocator allocator) {
    DecimalVector vector = (DecimalVector) BatchLayout.field("v", type).createVector(allocator);
    vector.allocateNew(1);
    return vector;
  }

  @Test
  void shortDecimalsAreWrittenAsTheNearestNumber() {
    JdbcColumn column = JdbcColumn.of("v", SqliteTypes.of("NUMERIC"), true, false, false);
    try (RootAllocator allocator = new RootAllocator()) {
      for (int i = 0; i < 2000; i++) {
        BigDecimal number = decimal(DeclaredType.DOUBLE_DIGITS, random.nextInt(25));
        DataType type = DataType.decimal(38, number.scale());
        try (DecimalVector vector = vector(type, allocator)) {
          vector.set(0, number);
          assertThat(SqliteTypes.values(column).of(vector, type).apply(0))
              .isEqualTo(
                  number.stripTrailingZeros().scale() <= 0
                      ? (Object) number.longValueExact()
                      : (Object) Double.parseDouble(number.toString()));
        }
      }
    }
  }
}
