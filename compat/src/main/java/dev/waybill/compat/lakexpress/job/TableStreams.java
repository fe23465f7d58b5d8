package dev.waybill.compat.lakexpress.job;

import dev.waybill.api.Texts;
import dev.waybill.compat.lakexpress.flags.Exit;
import dev.waybill.compat.lakexpress.flags.LakeXpressFlags;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One entry of {@code --fastbcp_table_config}: how a table is read.
 *
 * @param key what to split it by; null to leave that to the connector
 * @param count null for the job's
 */
public record TableStreams(TablePattern table, @Nullable String key, @Nullable Integer count) {
  private static final int MOST = 256;

  static TableStreams parse(String text) {
    // The key may hold colons, as in a cast.
    Matcher parts = Pattern.compile("([^:]+):(\\w*)(?::(.*?))??(?::(-?[0-9]*))?").matcher(text);
    if (!parts.matches()) {
      throw invalid(text, "write [SCHEMA.]TABLE:METHOD:KEY:DEGREE");
    }
    TablePattern table = TablePattern.parse(parts.group(1));
    String key = Objects.requireNonNullElse(parts.group(3), "").strip();
    String degree = Objects.requireNonNullElse(parts.group(4), "");
    Integer count =
        degree.isEmpty() ? null : ofDegree("a degree in --fastbcp_table_config", degree);
    return switch (parts.group(2).toLowerCase(Locale.ROOT)) {
      case "none" -> new TableStreams(table, null, 1);
      case "ctid", "rowid", "physloc" -> new TableStreams(table, null, count);
      case "" -> new TableStreams(table, key.isEmpty() ? null : key, count);
      case "random", "datadriven", "rangeid", "ntile" -> {
        if (key.isEmpty()) {
          throw invalid(text, "give this method a key");
        }
        yield new TableStreams(table, key, count);
      }
      default ->
          throw invalid(
              text,
              "the method %s is not supported, so use None, Ctid, Rowid, Physloc, Random, DataDriven, RangeId or Ntile"
                  .formatted(parts.group(2)));
    };
  }

  /** FastBCP's degree: 0 is all cores, and -N an Nth of them. */
  static int ofDegree(String subject, String text) {
    int degree = (int) LakeXpressFlags.number(subject, text, -MOST, MOST);
    int cores = Math.min(MOST, Runtime.getRuntime().availableProcessors());
    return degree > 0 ? degree : Math.max(1, cores / Math.max(1, -degree));
  }

  private static Exit.Failure invalid(String text, String remedy) {
    return Exit.USAGE.because(
        "--fastbcp_table_config %s cannot be used; %s".formatted(Texts.quote(text), remedy));
  }
}
