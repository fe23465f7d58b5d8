package dev.waybill.engine.duckdb;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns DuckDB's errors, which have only a text, into Waybill's. */
public final class DuckDbErrors {
  private static final Pattern KIND_AND_CAUSE =
      Pattern.compile(
          ".*?\\b((?:Out of |Not implemented|Invalid )?\\w*) Error: (.*)", Pattern.DOTALL);

  /** Where DuckDB starts to quote the SQL, which is Waybill's, or to advise on its own settings. */
  private static final Pattern ASIDE =
      Pattern.compile(
          "\\n\\s*(LINE \\d+:|Possible (solutions|fixes)|Candidate functions|Stack Trace)| See also https:");

  private static final int LONGEST_MESSAGE = 600;

  private DuckDbErrors() {}

  public static LoadException translate(Exception error) {
    String text = String.valueOf(error.getMessage());
    String kind = "";
    // The innermost of nested errors is the cause.
    for (Matcher parts = KIND_AND_CAUSE.matcher(text);
        parts.matches() && (kind.isEmpty() || kind.equals("Invalid Input"));
        parts = KIND_AND_CAUSE.matcher(text)) {
      kind = parts.group(1);
      text = parts.group(2);
    }
    Matcher aside = ASIDE.matcher(text);
    String cause =
        Texts.shorten(
            (aside.find() ? text.substring(0, aside.start()) : text)
                .strip()
                .replaceAll("\\s*\\n\\s*", " "),
            LONGEST_MESSAGE);
    if (LoadException.meansDiskFull(text) || text.contains("max_temp_directory_size")) {
      return new LoadException(
          ErrorCode.DISK_FULL,
          "the disk is full (%s); free some space, or see --temp-dir".formatted(cause),
          error);
    }
    if (kind.equals("Out of Memory")) {
      return new LoadException(
          ErrorCode.OUT_OF_MEMORY,
          "not enough memory (%s); raise --memory or lower --jobs".formatted(cause),
          error);
    }
    return new LoadException(code(kind), cause, error);
  }

  private static ErrorCode code(String kind) {
    return switch (kind) {
      case "Parser", "Binder", "Catalog", "Syntax", "Not implemented", "Autoloading", "Extension" ->
          ErrorCode.INVALID_SQL;
      case "Conversion", "Out of Range", "Divide", "Zero" -> ErrorCode.VALUE_REFUSED;
      case "Invalid Input", "Serialization", "Corruption" -> ErrorCode.MALFORMED_INPUT;
      case "Constraint" -> ErrorCode.CONSTRAINT_VIOLATED;
      case "Permission" -> ErrorCode.ACCESS_DENIED;
      case "INTERNAL" -> ErrorCode.INTERNAL;
      default -> ErrorCode.SOURCE_FAILED;
    };
  }
}
