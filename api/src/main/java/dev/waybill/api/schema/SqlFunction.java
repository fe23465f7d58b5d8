package dev.waybill.api.schema;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The functions that a migration translates. Each has one meaning, whatever a system calls it. */
public enum SqlFunction {
  NOW("CURRENT_TIMESTAMP", "now", "current_timestamp", "localtimestamp"),
  /** In whole seconds, without a zone. */
  UTC_NOW(null),
  /** The same as text, such as {@code 2031-05-06 18:20:00}. */
  UTC_NOW_TEXT(null),
  TODAY("CURRENT_DATE", "current_date"),
  TIME_NOW("CURRENT_TIME", "current_time", "localtime"),
  /** Whole seconds since 1970. */
  EPOCH_NOW(null),
  NEW_UUID(null),
  /** Takes the name of a sequence, as a string. */
  NEXT_VALUE(null, "nextval"),
  LOWER("lower({0})", "lower", "lcase"),
  UPPER("upper({0})", "upper", "ucase"),
  TRIM("trim({0})", "trim", "btrim"),
  LEFT_TRIM("ltrim({0})", "ltrim"),
  RIGHT_TRIM("rtrim({0})", "rtrim"),
  /** In characters. */
  LENGTH("length({0})", "length", "char_length", "character_length"),
  /** Without the spaces at its end. */
  TRIMMED_LENGTH("char_length(rtrim({0}))"),
  BYTE_LENGTH("octet_length({0})", "octet_length"),
  SUBSTRING("substr({*})", "substr", "substring"),
  LEFT("substr({0}, 1, {1})", "left"),
  REPLACE("replace({0}, {1}, {2})", "replace"),
  /** Where the second text starts in the first; 0 if nowhere. */
  POSITION("instr({0}, {1})", "instr", "strpos"),
  /** NULL if any text is. */
  CONCAT("({||})"),
  /** Passes over NULLs. */
  CONCAT_PRESENT("concat({*})", "concat"),
  CONCAT_SEPARATED("concat_ws({*})", "concat_ws"),
  IS_JSON("json_valid({0})", "json_valid", "isjson"),
  ABS("abs({0})", "abs"),
  /** Takes the number of decimal places too. */
  ROUND("round({0}, {1})", "round"),
  ROUND_TO_EVEN(null),
  FLOOR("floor({0})", "floor"),
  CEILING("ceil({0})", "ceil", "ceiling"),
  REMAINDER("({0} % {1})", "mod"),
  /** Keeps the fraction of integers' quotient. */
  DIVIDE("({0} / {1})"),
  DIVIDE_INTEGERS("({0} / {1})"),
  COALESCE("coalesce({*})", "coalesce", "ifnull", "nvl"),
  NULL_IF("nullif({0}, {1})", "nullif"),
  IF("CASE WHEN {0} THEN {1} ELSE {2} END", "if", "iif"),
  /** True also if both are NULL. */
  SAME("({0} IS NOT DISTINCT FROM {1})"),
  YEAR("year({0})", "year"),
  MONTH("month({0})", "month"),
  DAY("day({0})", "day", "dayofmonth"),
  TO_DATE("CAST({0} AS DATE)", "date"),
  TO_TIMESTAMP("CAST({0} AS TIMESTAMP)"),
  TO_TEXT("CAST({0} AS TEXT)"),
  TO_BIGINT("CAST({0} AS BIGINT)"),
  TO_DOUBLE("CAST({0} AS DOUBLE)"),
  COUNT("count({0})", "count"),
  SUM("sum({0})", "sum"),
  MIN("min({0})", "min"),
  MAX("max({0})", "max"),
  AVERAGE("avg({0})", "avg"),
  /** Takes the text, the separator, and an ORDER BY that may be empty. */
  JOIN_TEXTS("string_agg({0}, {1}{2})", "string_agg", "group_concat"),
  ROW_NUMBER("row_number()", "row_number"),
  RANK("rank()", "rank"),
  DENSE_RANK("dense_rank()", "dense_rank"),
  LAG("lag({*})", "lag"),
  LEAD("lead({*})", "lead");

  private final @Nullable String usualSql;
  private final String usualNames;

  SqlFunction(@Nullable String usualSql, String... usualNames) {
    this.usualSql = usualSql;
    this.usualNames = String.join(" ", usualNames);
  }

  /**
   * How most systems write it; null if each has its own way. {@code {0}} is the first argument, and
   * {@code {*}} and {@code {||}} are all of them, joined by commas or by that operator.
   */
  public @Nullable String usualSql() {
    return usualSql;
  }

  /** The function that most systems mean by a name in lower case; null if there is none. */
  public static @Nullable SqlFunction usual(String name) {
    return Arrays.stream(values())
        .filter(
            function -> !name.isEmpty() && List.of(function.usualNames.split(" ")).contains(name))
        .findFirst()
        .orElse(null);
  }
}
