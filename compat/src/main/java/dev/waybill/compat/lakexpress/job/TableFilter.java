package dev.waybill.compat.lakexpress.job;

import dev.waybill.api.TableName;
import dev.waybill.compat.lakexpress.flags.LakeXpressFlags;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Which tables a job exports. The patterns are those of LIKE, in any letter case. */
public record TableFilter(
    List<Pattern> schemas, List<Pattern> included, List<Pattern> excluded, long least, long most) {

  static TableFilter of(LakeXpressFlags flags) {
    long least = flags.number("min_rows", 0, Long.MAX_VALUE, 0);
    return new TableFilter(
        patterns(flags, "source_schema_name"),
        patterns(flags, "include"),
        patterns(flags, "exclude"),
        least,
        flags.number("max_rows", least, Long.MAX_VALUE, Long.MAX_VALUE));
  }

  private static List<Pattern> patterns(LakeXpressFlags flags, String name) {
    return flags.items(name, ",").stream().map(TableFilter::like).toList();
  }

  private static Pattern like(String pattern) {
    StringBuilder regex = new StringBuilder();
    Matcher part = Pattern.compile("(%+)|(_)|\\\\?(.)", Pattern.DOTALL).matcher(pattern);
    while (part.find()) {
      regex.append(
          part.group(1) != null
              ? ".*"
              : part.group(2) != null ? "." : Pattern.quote(part.group(3)));
    }
    return Pattern.compile(
        regex.toString(), Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE | Pattern.DOTALL);
  }

  public boolean takes(TableName table) {
    return (schemas.isEmpty() || any(schemas, Objects.requireNonNullElse(table.schema(), "")))
        && (included.isEmpty() || any(included, table.name()))
        && !any(excluded, table.name());
  }

  public boolean countsRows() {
    return least > 0 || most < Long.MAX_VALUE;
  }

  public boolean takes(long rows) {
    return rows >= least && rows <= most;
  }

  private static boolean any(List<Pattern> patterns, String name) {
    return patterns.stream().anyMatch(pattern -> pattern.matcher(name).matches());
  }
}
