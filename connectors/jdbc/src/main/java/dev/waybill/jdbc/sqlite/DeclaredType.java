package dev.waybill.jdbc.sqlite;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What an SQLite column is declared as. That is any text, of which SQLite heeds only the affinity.
 *
 * @param base the words before the parentheses, in upper case
 */
record DeclaredType(String base, int size, int scale) {
  /** Its name has TEXT in it, so that SQLite leaves the digits alone. */
  static final String DECIMAL_TEXT = "DECIMAL_TEXT";

  /** Every decimal of this many digits survives as a floating-point number. */
  static final int DOUBLE_DIGITS = 15;

  private static final Pattern ARGUMENTS =
      Pattern.compile("\\(\\s*(\\d{1,9})\\s*(?:,\\s*(\\d{1,9})\\s*)?\\)");

  /** What SQLite turns the values of a column into, where it can. */
  enum Affinity {
    INTEGER,
    TEXT,
    NONE,
    REAL,
    NUMERIC
  }

  static DeclaredType parse(String text) {
    Matcher arguments = ARGUMENTS.matcher(text);
    String base = text.split("\\(", -1)[0].strip().toUpperCase(Locale.ROOT);
    return arguments.find()
        ? new DeclaredType(
            base,
            Integer.parseInt(arguments.group(1)),
            Integer.parseInt(requireNonNullElse(arguments.group(2), "0")))
        : new DeclaredType(base, 0, 0);
  }

  Affinity affinity() {
    if (has("INT")) {
      return Affinity.INTEGER;
    }
    if (has("CHAR", "CLOB", "TEXT")) {
      return Affinity.TEXT;
    }
    if (base.isEmpty() || has("BLOB")) {
      return Affinity.NONE;
    }
    return has("REAL", "FLOA", "DOUB") ? Affinity.REAL : Affinity.NUMERIC;
  }

  private boolean has(String... parts) {
    return Arrays.stream(parts).anyMatch(base::contains);
  }

  /**
   * The same for a column that is read, where text may have a meaning that SQLite does not know.
   */
  @Nullable DataType meant() {
    return switch (base) {
      case "JSON" -> DataType.JSON;
      case "UUID", "GUID" -> DataType.of(TypeKind.UUID);
      case "TIME" -> DataType.TIME;
      default -> promised();
    };
  }

  /** Whether it has the affinity of numbers only because SQLite does not know its name. */
  boolean isUnknown() {
    return affinity() == Affinity.NUMERIC && !has("NUM", "DEC", "BOOL", "MONEY", "BIT", "SERIAL");
  }

  /** The type that the name promises beyond the affinity, or null. */
  @Nullable DataType promised() {
    return switch (base) {
      case "BOOLEAN", "BOOL" -> DataType.BOOLEAN;
      case "DATE" -> DataType.DATE;
      case "DATETIME", "TIMESTAMP" -> DataType.TIMESTAMP;
      case "TIMESTAMPTZ" -> DataType.TIMESTAMPTZ;
      case "DECIMAL", "NUMERIC", DECIMAL_TEXT ->
          size >= 1 && size <= DataType.MAX_DECIMAL_PRECISION && scale <= size
              ? DataType.decimal(size, scale)
              : null;
      default -> null;
    };
  }
}
