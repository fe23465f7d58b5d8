package dev.waybill.api.schema;

import java.util.Map;
import java.util.Set;

/**
 * How one system's SQL differs from that of others.
 *
 * @param system as in {@link Abilities#system}
 * @param functions its own names for functions, in lower case. The usual ones need no entry
 */
public record SqlSyntax(String system, Set<Trait> traits, Map<String, SqlFunction> functions) {

  /** A rule that only some systems have. */
  public enum Trait {
    /** A backslash in a string escapes the next character. */
    BACKSLASH_ESCAPES,
    /** A name may stand in square brackets. */
    BRACKETED_NAMES,
    /** A string may stand between dollar signs. */
    DOLLAR_QUOTES,
    /** What stands in double quotes is a string if it names no column. */
    QUOTED_STRINGS,
    /** A boolean is no number, and a number no condition. */
    STRICT_BOOLEANS,
    /** Dividing integers drops the fraction. */
    INTEGER_DIVISION,
    /** A decimal without a fraction is stored, and divided, as an integer. */
    DECIMALS_BY_VALUE,
    /** Dividing by zero gives NULL. */
    NULL_FOR_ZERO_DIVISOR,
    /** NULL sorts before any value. */
    NULLS_SORT_LOW,
    /** NULL sorts last in both directions. */
    NULLS_SORT_LAST,
    LIKE_IGNORES_CASE,
    /** The operator {@code ||} takes NULL for an empty text. */
    CONCAT_SKIPS_NULLS,
    EMPTY_TEXT_IS_NULL,
    /** Integers of any size are computed in 64 bits. */
    WIDE_INTEGERS,
    /** A floating-point number half way between two is rounded to the even one. */
    FLOATS_ROUND_TO_EVEN,
    /**
     * A column may hold values that are not of its type, and a number that is compared with a text
     * becomes text. Elsewhere the text becomes a number.
     */
    LOOSE_TYPES,
    /** The operator {@code +} joins texts. */
    PLUS_JOINS_TEXTS,
    /** The average of integers is an integer. */
    INTEGER_AVERAGES,
    /** A date plus an interval is a date. */
    DATES_STAY_DATES,
    /** Dates and times are text, so that there are no intervals. */
    TIMES_AS_TEXT
  }

  public boolean has(Trait trait) {
    return traits.contains(trait);
  }
}
