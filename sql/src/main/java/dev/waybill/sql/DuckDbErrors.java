package dev.waybill.sql;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Nearest;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns DuckDB's errors, which have only a text, into Waybill's. */
public final class DuckDbErrors {
  private static final Pattern KIND_AND_CAUSE =
      Pattern.compile(
          ".*?\\b((?:Out of |Not implemented|Invalid )?\\w*) Error: (.*)", Pattern.DOTALL);

  /** Where DuckDB starts to quote the SQL, which is Waybill's, or to advise on its own settings. */
  private static final Pattern ASIDE =
      Pattern.compile(
          "\\n\\s*(LINE \\d+:|Possible (solutions|fixes)|Candidate functions|Stack Trace)| See also https:");

  private static final Pattern MISSING_TABLE =
      Pattern.compile("Table with name \"?(.*?)\"? does not exist!(?: Did you mean \"(.*)\"\\?)?");

  private static final Pattern MISSING_COLUMN =
      Pattern.compile(
          "Referenced column \"(.*?)\" not found in FROM clause! Candidate bindings: \"(.*)\"");

  private static final Pattern COMMIT_OUT_OF_MEMORY =
      Pattern.compile("Failed to commit: (failed to|could not) (pin|allocate) ");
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
    if (kind.equals("Out of Memory") || COMMIT_OUT_OF_MEMORY.matcher(text).lookingAt()) {
      return new LoadException(
          ErrorCode.OUT_OF_MEMORY,
          "not enough memory (%s); raise --memory or lower --jobs".formatted(cause),
          error);
    }
    return new LoadException(code(kind), reworded(cause), error);
  }

  /** DuckDB suggests a name however unlike it is, and a table of its own if there is no other. */
  private static String reworded(String cause) {
    Matcher column = MISSING_COLUMN.matcher(cause);
    if (column.matches()) {
      String hint = Nearest.hint(column.group(1), List.of(column.group(2).split("\", \"")));
      return hint.isEmpty()
          ? cause
          : "column %s not found%s".formatted(Texts.quote(column.group(1)), hint);
    }
    Matcher table = MISSING_TABLE.matcher(cause);
    if (!table.matches()) {
      return cause;
    }
    return missingTable(
        table.group(1),
        table.group(2) == null ? List.of() : List.of(table.group(2).split(",? or |, ")));
  }

  /** The table that a query has failed to find, if that is why it failed. */
  public static @Nullable String missingName(LoadException failure) {
    Throwable cause = failure.getCause();
    Matcher table = MISSING_TABLE.matcher(cause == null ? "" : String.valueOf(cause.getMessage()));
    return table.find() ? table.group(1) : null;
  }

  /** The failure of a query, with a suggestion from tables that DuckDB was not told of. */
  public static LoadException suggesting(List<TableName> tables, LoadException failure) {
    String table = missingName(failure);
    return table != null
        ? new LoadException(
            failure.code(),
            missingTable(table, tables.stream().map(TableName::toString).toList()),
            failure)
        : failure;
  }

  private static String missingTable(String name, List<String> others) {
    return "table %s does not exist%s; check its name and its schema"
        .formatted(Texts.quote(name), Nearest.hint(name, others));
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
