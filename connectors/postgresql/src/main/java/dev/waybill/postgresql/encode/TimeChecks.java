package dev.waybill.postgresql.encode;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.Texts;
import dev.waybill.postgresql.type.PgType;
import dev.waybill.postgresql.type.PgType.Family;
import dev.waybill.postgresql.type.ValueRefusal;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The {@link LiteralChecks} of times. Other spellings than ISO's and the server's are refused. */
final class TimeChecks {
  private static final Pattern INFINITY = Pattern.compile("(?i)[-+]?infinity");
  private static final Pattern MOMENT =
      Pattern.compile(
          "(?<date>\\d{4,}-\\d\\d-\\d\\d)?[ T]?"
              + "(?<time>\\d\\d?:\\d\\d(?::[0-5]\\d(?:\\.(?<fraction>\\d+))?)?)?"
              + " ?(?<zone>Z|UTC|[-+]\\d\\d(?::?\\d\\d){0,2})?(?: ?BC)?");
  private static final Pattern INTERVAL =
      Pattern.compile(
          "(?:[-+]?\\d+ years? ?)?(?:(?<months>[-+]?\\d{1,9}) mon(?:th)?s? ?)?"
              + "(?:(?<days>[-+]?\\d{1,10}) days? ?)?"
              + "(?:[-+]?(?<hours>\\d+):(?<minutes>\\d\\d):(?<seconds>\\d\\d)(?:\\.(?<fraction>\\d+))?)?");

  private TimeChecks() {}

  static void moment(String text, PgType type) {
    if (INFINITY.matcher(text.strip()).matches()) {
      return;
    }
    Matcher parts = match(MOMENT, text, "2031-05-06 18:20:00+02");
    Family family = type.family();
    if (family == Family.DATE && isNonZero(parts.group("time"))) {
      throw ValueRefusal.tooLarge("has a time of day, which a date would drop");
    }
    if ((family == Family.TIME || family == Family.TIMETZ) && parts.group("date") != null) {
      throw ValueRefusal.tooLarge("has a date, which a time would drop");
    }
    if (family != Family.TIMETZ && family != Family.TIMESTAMPTZ && parts.group("zone") != null) {
      throw ValueRefusal.tooLarge("has a time zone, which the column would drop");
    }
    fraction(parts, type);
  }

  static void interval(String text, PgType type) {
    if (INFINITY.matcher(text.strip()).matches()) {
      return;
    }
    Matcher parts = match(INTERVAL, text, "1 year 2 mons 3 days 04:05:06");
    fraction(parts, type);
    // Only whether each part is there matters, so one unit of it stands for any number.
    long nanos =
        (isNonZero(parts.group("hours")) ? TimeUnit.HOURS.toNanos(1) : 0)
            + (isNonZero(parts.group("minutes")) ? TimeUnit.MINUTES.toNanos(1) : 0)
            + (isNonZero(parts.group("seconds")) || isNonZero(parts.group("fraction")) ? 1 : 0);
    int months = Integer.parseInt(requireNonNullElse(parts.group("months"), "0"));
    type.smallestField().check(months, isNonZero(parts.group("days")) ? 1 : 0, nanos);
  }

  private static Matcher match(Pattern spelling, String text, String example) {
    Matcher parts = spelling.matcher(text.strip());
    if (!parts.matches()) {
      throw new ValueRefusal("holds a time that could be misread; spell it like " + example);
    }
    return parts;
  }

  private static void fraction(Matcher parts, PgType type) {
    String fraction = requireNonNullElse(parts.group("fraction"), "");
    int kept = type.fractionDigits();
    if (fraction.length() > kept && isNonZero(fraction.substring(kept))) {
      throw ValueRefusal.tooFine(
          "would be rounded to " + Texts.count(kept, "digit") + " of a second");
    }
  }

  private static boolean isNonZero(@Nullable String digits) {
    return digits != null && digits.chars().anyMatch(c -> c >= '1' && c <= '9');
  }
}
