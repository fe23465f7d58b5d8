package dev.waybill.compat.lakexpress.job;

import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.compat.lakexpress.flags.Exit;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The patterns for the published names, and the values of their tokens that no run changes. */
public record PublishedNames(
    String schemaPattern, String tablePattern, String database, String subPath) {
  private static final Pattern TOKEN = Pattern.compile("\\{([^{}]*)}");

  public PublishedNames {
    if (schemaPattern.isBlank() || schemaPattern.contains("{table}")) {
      throw Exit.USAGE.because(
          "--publish_schema_pattern names a schema for all its tables; give one without {table}");
    }
    if (!tablePattern.contains("{table}")) {
      throw Exit.USAGE.because("--publish_table_pattern gives all tables one name; add {table}");
    }
    for (String token :
        TOKEN.matcher(schemaPattern + tablePattern).results().map(each -> each.group(1)).toList()) {
      if (!token.matches("schema|table|database|date|timestamp|uuid|subpath")) {
        throw Exit.USAGE.because(
            "%s is no token of a naming pattern; use {schema} {table} {database} {date} {timestamp} {uuid} or {subpath}"
                .formatted(Texts.quote("{" + token + "}")));
      }
      if ((token.equals("subpath") && subPath.isEmpty())
          || (token.equals("database") && database.isEmpty())) {
        throw Exit.USAGE.because(
            "{%s} has no value; add %s"
                .formatted(token, token.equals("subpath") ? "--sub_path" : "--source_db_name"));
      }
    }
  }

  /** The same in each attempt of a run. */
  public TableName of(TableName source, JobRun run) {
    Map<String, String> tokens =
        Map.of(
            "schema", Objects.requireNonNullElse(source.schema(), database),
            "table", source.name(),
            "database", database,
            "date", format("uuuuMMdd", run.started()),
            "timestamp", format("uuuuMMdd_HHmmss", run.started()),
            "uuid", run.id().replace("-", ""),
            "subpath", subPath.replace('/', '_'));
    UnaryOperator<String> fill =
        pattern ->
            TOKEN
                .matcher(pattern)
                .replaceAll(
                    token -> Matcher.quoteReplacement(tokens.getOrDefault(token.group(1), "")));
    return new TableName(fill.apply(schemaPattern), fill.apply(tablePattern));
  }

  private static String format(String pattern, Instant time) {
    return DateTimeFormatter.ofPattern(pattern, Locale.ROOT).withZone(ZoneOffset.UTC).format(time);
  }
}
