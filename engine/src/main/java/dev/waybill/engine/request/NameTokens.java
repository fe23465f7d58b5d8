package dev.waybill.engine.request;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.source.SourceName;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The tokens of {@code --table} and {@code --rejects}, such as {@code {date}}. */
public final class NameTokens {
  private static final Pattern TOKEN = Pattern.compile("\\{\\{|\\{(\\w+)}");

  /** The tokens that have another value in each run, with the values that they can have. */
  private static final Map<String, String> OF_THE_RUN =
      Map.of("date", "\\d{8}", "timestamp", "\\d{8}_\\d{6}", "uuid", "\\p{XDigit}{32}");

  private static final Set<String> OF_THE_SOURCE = Set.of("table", "file", "schema", "database");

  private final List<String> subPath;
  private final ZoneId zone;
  private final Instant now = Instant.now();
  private @Nullable String uuid;

  public NameTokens(List<String> subPath, ZoneId zone) {
    this.subPath = subPath;
    this.zone = zone;
  }

  /** One for the whole load, so that all of its names have the same date. */
  public static NameTokens of(LoadRequest request, LoadContext context) {
    return context.shared(
        NameTokens.class,
        NameTokens.class,
        () ->
            new NameTokens(
                request.publishing() == null ? List.of() : request.publishing().subPath(),
                context.timeZone()));
  }

  public static boolean dependsOnSource(String template) {
    return has(template, OF_THE_SOURCE);
  }

  public static boolean changesEachRun(String template) {
    return has(template, OF_THE_RUN.keySet());
  }

  private static boolean has(String template, Set<String> tokens) {
    return TOKEN
        .matcher(template)
        .results()
        .anyMatch(token -> token.group(1) != null && tokens.contains(token.group(1)));
  }

  /** Puts each token's value in its place. */
  public static String fill(String template, UnaryOperator<String> values) {
    return TOKEN
        .matcher(template)
        .replaceAll(
            token ->
                token.group(1) == null
                    ? "{"
                    : Matcher.quoteReplacement(values.apply(token.group(1))));
  }

  /**
   * What a token stands for.
   *
   * @param option which holds the token, for the refusal of one without a value
   */
  public String value(String token, SourceName source, String option) {
    String value =
        switch (token) {
          case "table", "file" -> source.table();
          case "schema" -> source.schema();
          case "database" -> source.database();
          case "subpath" -> subPath.isEmpty() ? null : String.join("_", subPath);
          case "date" -> time("uuuuMMdd");
          case "timestamp" -> time("uuuuMMdd_HHmmss");
          case "uuid" -> uuid();
          default -> null;
        };
    if (value == null) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "{%s} in %s has no value for %s; the tokens are {file} {table} {schema} {database} {date} {timestamp} {uuid}, {subpath} with --sub-path, and {load_id} in --rejects"
              .formatted(token, option, source.description()));
    }
    return value;
  }

  private String time(String pattern) {
    return DateTimeFormatter.ofPattern(pattern, Locale.ROOT).format(now.atZone(zone));
  }

  private String uuid() {
    if (uuid == null) {
      uuid = UUID.randomUUID().toString().replace("-", "");
    }
    return uuid;
  }

  /** Whether a part of {@code --table} gives this name in some run, in any letter case. */
  public boolean mayGive(String template, SourceName source, String name) {
    StringBuilder regex = new StringBuilder("(?iu)");
    Matcher token = TOKEN.matcher(template);
    int position = 0;
    while (token.find()) {
      regex.append(Pattern.quote(template.substring(position, token.start())));
      String key = token.group(1);
      regex.append(
          key != null && OF_THE_RUN.containsKey(key)
              ? OF_THE_RUN.get(key)
              : Pattern.quote(key == null ? "{" : value(key, source, "--table")));
      position = token.end();
    }
    return name.matches(regex + Pattern.quote(template.substring(position)));
  }
}
