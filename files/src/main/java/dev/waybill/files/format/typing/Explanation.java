package dev.waybill.files.format.typing;

import dev.waybill.api.Texts;
import dev.waybill.api.options.Percent;
import dev.waybill.api.source.Origins;
import dev.waybill.api.type.TypeKind;
import dev.waybill.files.format.notation.ColumnHints;
import dev.waybill.files.format.notation.Quantity;
import java.util.ArrayList;
import java.util.List;

/** Says in sentences how a column is read, and why it stays text. */
record Explanation(ColumnProfile profile, Interpretation reading, Origins origins) {
  static final String DATE_REMEDY =
      "name the order with --date-format, such as %d/%m/%Y or %m/%d/%Y";
  static final String NUMBER_REMEDY =
      "name the decimal mark with --decimal-comma or --no-decimal-comma";
  static final String PERCENT_REMEDY =
      "pass --percent fraction to read 37% as 0.37, or --percent number to read it as 37";

  private static final String COMPACT_DATE = "(19|20)\\d\\d(0[1-9]|1[0-2])(0[1-9]|[12]\\d|3[01])";
  private static final List<String> ORDERS = List.of("day first", "month first", "year first");

  List<String> decisions() {
    List<String> parts = new ArrayList<>();
    TypeFamily family = TypeFamily.of(reading.type());
    if (family == TypeFamily.NUMBER && reading.openPairs() == 0) {
      if (reading.spelling() == NumberText.COMMA) {
        parts.add("decimal comma");
      }
      if (profile.numbers.isGrouped()) {
        parts.add("thousands separators");
      }
    } else if (family == TypeFamily.TIME && reading.openPairs() == 0) {
      if (profile.times.dependsOnOrder()) {
        parts.add("dates are " + ORDERS.get(reading.spelling()));
      }
      if (profile.times.hasShortYears()) {
        parts.add("two-digit years are 1969 to 2068");
      }
      if (reading.type().kind() == TypeKind.TIMESTAMPTZ && profile.times.lacksSomeOffset()) {
        parts.add("times without an offset are in " + zone());
      }
    }
    if (reading.units() == 1 && profile.numbers.units.contains("%")) {
      parts.add(
          "37% is "
              + (profile.rules.options.percent() == Percent.FRACTION ? "0.37" : "37")
              + ", and numbers without the sign stay as they are");
    } else if (reading.units() == 1) {
      parts.add("amounts are in " + Texts.quote(profile.numbers.units.first()));
    }
    if (reading.hasMarks()) {
      parts.add("marks such as " + profile.mark.quoted() + " are NULL");
    }
    return parts.isEmpty() ? List.of() : List.of(column() + ": " + String.join(", ", parts));
  }

  private String zone() {
    String id = profile.rules.zone.getId();
    return id.equals("Z") ? "UTC" : id;
  }

  List<String> notices() {
    if (profile.isInferred() && mayBeCompactDates()) {
      return List.of(
          "%s is a number, though %s looks like a date; if it is one, pass %s"
              .formatted(column(), profile.first.describe(origins), typeOption("DATE")));
    }
    if (!profile.isInferred() || reading.type().kind() != TypeKind.VARCHAR) {
      return List.of();
    }
    String why =
        switch (reading.doubt()) {
          case NONE -> fewValues();
          case TWO_MEANINGS ->
              profile.times.isPossible()
                  ? twoMeanings(profile.times.spellings, DATE_REMEDY)
                  : twoMeanings(profile.numbers.spellings, NUMBER_REMEDY);
          case LIKE_CODES ->
              profile.numbers.codeLike.describe(origins)
                  + " may be a code; if these are numbers, pass "
                  + typeOption(numberType());
          case TIMES_LIKE_CODES ->
              profile.times.codeLike.describe(origins)
                  + " may be a code; if these are dates or times, pass "
                  + typeOption(profile.times.infer().type().toString());
          case TOO_MANY_DIGITS ->
              "neither a DECIMAL of 38 digits nor a DOUBLE holds all its numbers exactly; to round"
                  + " them, pass "
                  + typeOption("DOUBLE");
          case OUT_OF_RANGE ->
              "it has nanoseconds, and dates outside the years 1678 to 2261 that such a timestamp"
                  + " holds; to set those rows aside, pass "
                  + typeOption("TIMESTAMP_NS")
                  + " with --rejects";
        };
    return why.isEmpty() ? List.of() : List.of(column() + " stays text: " + why);
  }

  private boolean mayBeCompactDates() {
    return reading.type().kind() == TypeKind.BIGINT
        && profile.numbers.areWhole("yyyymmdd".length())
        && profile.first.text().matches(COMPACT_DATE)
        && ColumnHints.suggestsDates(profile.name);
  }

  private String twoMeanings(SpellingEvidence spellings, String remedy) {
    return spellings.disputed.describe(origins) + " has two meanings; " + remedy;
  }

  /** Names the first value that keeps a column from the type of most of its values. */
  private String fewValues() {
    NumberEvidence numbers = profile.numbers;
    SpellingEvidence times = profile.times.spellings;
    if (isMost(times.readable())) {
      if (times.unreadable.exists()) {
        return stranger(times.unreadable, "a date or time", profile.times.infer());
      }
      return times.isMixed()
          ? mixed(times, "order of day and month", DATE_REMEDY)
          : "it mixes dates with times of day; split it with --select";
    }
    if (profile.quantities.areMost() && profile.quantities.kind() != Quantity.Kind.OTHER) {
      return unit();
    }
    if (isMost(numbers.count())) {
      if (numbers.spellings.unreadable.exists()) {
        return stranger(numbers.spellings.unreadable, "a number", numbers.infer());
      }
      if (numbers.leadingZero.exists()) {
        return numbers.leadingZero.describe(origins)
            + " has a leading zero; to drop it, pass "
            + typeOption(numberType());
      }
      return numbers.spellings.isMixed()
          ? mixed(numbers.spellings, "decimal mark", NUMBER_REMEDY)
          : "";
    }
    if (isMost(profile.booleans())) {
      return stranger(profile.notBoolean, "true or false", "BOOLEAN");
    }
    return profile.quantities.areMost() ? unit() : "";
  }

  private String unit() {
    Quantities quantities = profile.quantities;
    return quantities.first.describe(origins)
        + switch (quantities.kind()) {
          case CURRENCY ->
              " has a currency sign; to load the amounts without it, pass "
                  + typeOption(quantities.type().toString());
          case PERCENT -> " is a percentage; " + PERCENT_REMEDY;
          case OTHER, NONE ->
              " has a unit, which a number would lose; export it without, or remove it with --select";
        };
  }

  private boolean isMost(long count) {
    return count > 0 && count * 2 >= profile.values();
  }

  private String stranger(Example example, String expected, Interpretation otherwise) {
    boolean typed = otherwise.type().kind() != TypeKind.VARCHAR;
    return stranger(example, expected, typed ? otherwise.type().toString() : "TYPE");
  }

  private String stranger(Example example, String expected, String type) {
    return example.describe(origins)
        + " is not "
        + expected
        + "; if it means no value, pass --null "
        + Texts.argument(example.text())
        + ", or set such rows aside with "
        + typeOption(type)
        + " and --rejects";
  }

  private String mixed(SpellingEvidence spellings, String what, String remedy) {
    return spellings.outlier().describe(origins)
        + " differs from other values in its "
        + what
        + "; correct it, or "
        + remedy
        + " and the type with --type";
  }

  private String numberType() {
    Interpretation plain = profile.numbers.inferSize();
    return plain.type().kind() == TypeKind.VARCHAR ? "DOUBLE" : plain.type().toString();
  }

  private String typeOption(String type) {
    return typeOption(profile.name, type);
  }

  static String typeOption(String column, String type) {
    return "--type " + Texts.argument(column + "=" + type);
  }

  private String column() {
    return "column " + Texts.quote(profile.name);
  }
}
