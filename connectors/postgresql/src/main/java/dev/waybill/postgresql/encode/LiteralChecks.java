package dev.waybill.postgresql.encode;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import dev.waybill.api.Texts;
import dev.waybill.postgresql.connect.Sql;
import dev.waybill.postgresql.type.PgType;
import dev.waybill.postgresql.type.PgType.Family;
import dev.waybill.postgresql.type.ValueRefusal;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Refuses, by a {@link ValueRefusal}, text that a type's input function would round or cut without
 * a word. Text that the function would refuse passes.
 */
final class LiteralChecks {
  private static final Consumer<String> NONE = LiteralChecks::pass;
  private static final Pattern LEADING_ZERO = Pattern.compile("\\s*[-+]?0\\d");
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(Integer.MAX_VALUE)
                  .maxNumberLength(Integer.MAX_VALUE)
                  .maxNameLength(Integer.MAX_VALUE)
                  .build())
          .build();

  /** More than the digits of any {@code numeric}, and still quick to parse. */
  private static final int LONGEST_NUMBER = 150_000;

  /** The oids of point, lseg, path, box, polygon, line and circle. */
  private static final Set<Integer> GEOMETRIC_TYPES = Set.of(600, 601, 602, 603, 604, 628, 718);

  private static final Pattern COORDINATE = Pattern.compile("[^\\s,()\\[\\]{}<>]+");

  private LiteralChecks() {}

  static Consumer<String> of(PgType type) {
    return switch (type.family()) {
      case CHAR, VARCHAR -> type.isSized() ? text -> characters(text, type.length()) : NONE;
      case NAME -> text -> bytes(text, Sql.MAX_NAME_BYTES);
      case BYTE -> text -> bytes(text, 1);
      case NUMERIC ->
          type.isSized() ? text -> scale(text, type.scale()) : LiteralChecks::leadingZero;
      case REAL, DOUBLE -> text -> floating(text, type.family());
      case MONEY -> money(type);
      case JSONB -> LiteralChecks::uniqueKeys;
      case DATE, TIME, TIMETZ, TIMESTAMP, TIMESTAMPTZ -> text -> TimeChecks.moment(text, type);
      case INTERVAL -> text -> TimeChecks.interval(text, type);
      case ARRAY -> each(type, text -> Literals.elements(text, type.element().separator()));
      case RANGE -> each(type, Literals::bounds);
      case COMPOSITE -> fields(type);
      case BOOLEAN, SMALLINT, INTEGER, BIGINT, OID, TEXT, BYTEA, JSON, BIT, VARBIT, UUID, ENUM ->
          NONE;
      case OTHER -> GEOMETRIC_TYPES.contains(type.oid()) ? LiteralChecks::coordinates : NONE;
    };
  }

  private static void pass(String text) {}

  private static Consumer<String> each(PgType container, Function<String, List<String>> parts) {
    Consumer<String> check = of(container.element());
    return check.equals(NONE) ? NONE : text -> parts.apply(text).forEach(check);
  }

  private static Consumer<String> fields(PgType composite) {
    List<Consumer<String>> checks =
        composite.members().stream().map(member -> of(member.type())).toList();
    return text -> {
      List<String> fields = Literals.fields(text);
      for (int i = 0; i < Math.min(fields.size(), checks.size()); i++) {
        if (!fields.get(i).isEmpty()) {
          checks.get(i).accept(fields.get(i));
        }
      }
    };
  }

  private static void characters(String text, int most) {
    if (text.codePointCount(0, text.length()) > most) {
      throw ValueRefusal.tooLarge("is longer than " + Texts.count(most, "character"));
    }
  }

  private static void bytes(String text, int most) {
    if (text.getBytes(UTF_8).length > most) {
      throw ValueRefusal.tooLarge("is longer than " + Texts.count(most, "byte"));
    }
  }

  private static void leadingZero(String text) {
    if (LEADING_ZERO.matcher(text).lookingAt()) {
      throw new ValueRefusal(
          "would lose its leading zero as a number; use a text column, or allow that by naming a number type with --type");
    }
  }

  private static void scale(String text, int scale) {
    leadingZero(text);
    BigDecimal number = decimal(text);
    if (number == null || number.signum() == 0 || number.scale() <= scale) {
      return;
    }
    long dropped = (long) number.scale() - scale;
    if (dropped >= number.precision()
        || number.unscaledValue().mod(BigInteger.TEN.pow((int) dropped)).signum() != 0) {
      throw ValueRefusal.tooFine("would be rounded to a scale of " + scale);
    }
  }

  private static void coordinates(String text) {
    COORDINATE.matcher(text).results().forEach(number -> floating(number.group(), Family.DOUBLE));
  }

  /** A float keeps a number if it gives back as many digits as were written. */
  private static void floating(String text, Family family) {
    BigDecimal number = decimal(text);
    if (number == null || number.signum() == 0) {
      return;
    }
    double stored = family == Family.REAL ? number.floatValue() : number.doubleValue();
    MathContext written = new MathContext(number.stripTrailingZeros().precision());
    if (Double.isFinite(stored) && new BigDecimal(stored, written).compareTo(number) != 0) {
      throw ValueRefusal.tooFine("has more digits than " + PgType.of(family).spelling() + " keeps");
    }
  }

  /** Null for NaN, the infinities, and what the server reads as an integer or not at all. */
  private static @Nullable BigDecimal decimal(String text) {
    if (text.length() > LONGEST_NUMBER) {
      throw ValueRefusal.outOfRange("numbers");
    }
    try {
      return new BigDecimal(text.strip().replace("_", ""));
    } catch (NumberFormatException e) {
      return null;
    }
  }

  /** The server skips separators wherever they stand, and so reads 1,5 as fifteen. */
  private static Consumer<String> money(PgType type) {
    String point = Pattern.quote(String.valueOf(type.point()));
    String other = "[^\\d" + point + "]";
    Pattern amount =
        Pattern.compile(
            "(?=\\D*\\d)%1$s*+(?:\\d*|\\d{1,3}(?:%1$s\\d{2,3}){0,8}%1$s\\d{3})(?:%2$s(\\d*))?\\D*"
                .formatted(other, point));
    return text -> {
      Matcher parts = amount.matcher(text);
      if (!parts.matches()) {
        throw new ValueRefusal(
            "is not an amount as the server's locale writes it; convert it with --select");
      }
      scale("0." + requireNonNullElse(parts.group(1), ""), type.modifier());
    };
  }

  /** Of two values under one key, jsonb keeps only the last. */
  static void uniqueKeys(String json) {
    try (JsonParser parser = JSON.createParser(json)) {
      parser.nextToken();
      parser.skipChildren();
    } catch (IOException e) {
      if (String.valueOf(e.getMessage()).startsWith("Duplicate")) {
        throw new ValueRefusal(
            "repeats a key, of which jsonb would keep one value; use a json or text column");
      }
    }
  }
}
