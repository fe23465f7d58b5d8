package dev.waybill.api;

import java.io.Serializable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A table's name, unquoted. A null schema means the database's default one. */
public record TableName(@Nullable String schema, String name) implements Serializable {
  private static final String PART = "(\"(?:[^\"]|\"\")+\"|[^.\"]+)";
  private static final Pattern SPELLING = Pattern.compile("(?:" + PART + "\\.)?" + PART);

  /** Reads {@code [SCHEMA.]NAME}. A part that holds a dot is written in double quotes. */
  public static TableName parse(String text) {
    Matcher parts = SPELLING.matcher(text);
    if (!parts.matches()) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "%s is not a table name; write NAME or SCHEMA.NAME, with double quotes around a part that holds a dot"
              .formatted(Texts.quote(text)));
    }
    return new TableName(
        parts.group(1) == null ? null : unquote(parts.group(1)), unquote(parts.group(2)));
  }

  private static String unquote(String part) {
    return part.startsWith("\"")
        ? part.substring(1, part.length() - 1).replace("\"\"", "\"")
        : part;
  }

  private static String spell(String part) {
    return part.contains(".") || part.contains("\"")
        ? '"' + part.replace("\"", "\"\"") + '"'
        : part;
  }

  @Override
  public String toString() {
    return spelling();
  }

  /**
   * The spelling that {@link #parse} reads. Loads store it, so it must not change. Not for SQL:
   * each dialect quotes for itself.
   */
  public String spelling() {
    return schema == null ? spell(name) : spell(schema) + "." + spell(name);
  }
}
