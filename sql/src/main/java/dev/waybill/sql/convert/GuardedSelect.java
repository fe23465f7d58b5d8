package dev.waybill.sql.convert;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.Place;
import dev.waybill.api.Rejection;
import dev.waybill.api.Texts;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.TypeKind;
import dev.waybill.sql.BatchShape;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.JavaFunctions;
import dev.waybill.sql.RowRule;
import dev.waybill.sql.SqlScan;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One layer of SQL that converts columns, and refuses each row that breaks a rule on the way. */
public final class GuardedSelect {
  /** Hears of each refused row, from DuckDB's threads. */
  public interface Refusals {
    /**
     * Reports a row.
     *
     * @param origin null if the rows have none
     * @param key the row's key, such as {@code id = 7}, if it has one
     * @param reason as in {@link Rejection}
     */
    void refuse(
        @Nullable Long origin,
        @Nullable String key,
        @Nullable String column,
        String reason,
        @Nullable String rawText);
  }

  /**
   * A column whose text a parser reads where SQL does not.
   *
   * @param result the name of a column with the parser's result, which is NULL where SQL reads the
   *     text
   * @param quick true where SQL reads the text
   */
  private record Parsed(String text, String quick, TextParser parser, String result) {}

  private static final int LONGEST_VALUE = 200;
  private static final Pattern REFUSAL =
      Pattern.compile("waybill:(\\p{XDigit}*):(\\p{XDigit}*):(-|\\p{XDigit}*):");

  private final BatchShape input;
  private final List<String> key;
  private final Conversions conversions;
  private final List<String> outputs = new ArrayList<>();
  private final List<RowRule> rules = new ArrayList<>();
  private final Map<RowRule, Parsed> parsed = new LinkedHashMap<>();

  /** By their rules, the local times that become moments. */
  private final Map<RowRule, String> localTimes = new HashMap<>();

  /** Starts an empty layer. The columns of {@code key} name a row that has no origin. */
  public GuardedSelect(BatchShape input, List<String> key, Conversions.Purpose purpose) {
    this.input = input;
    this.key = key;
    this.conversions = new Conversions(purpose);
  }

  /**
   * Selects an input column under the name and in the type of {@code output}.
   *
   * @param reason why a value that would change is refused, to follow the value
   */
  public void select(Column column, Column output, String reason) {
    String name = DuckDbSql.identifier(column.name());
    Conversion conversion = conversions.of(name, column.type(), output.type());
    outputs.add(conversion.value() + " AS " + DuckDbSql.identifier(output.name()));
    String accepts = conversion.accepts(name);
    if (accepts != null) {
      boolean nested =
          output.type().kind().isNested()
              && output.type().contains(member -> member.kind() == TypeKind.TIMESTAMPTZ);
      RowRule rule =
          new RowRule(column.name(), accepts, nested ? reason + ClockChanges.HINT : reason);
      require(rule);
      if (Conversions.takesZone(column.type(), output.type())) {
        localTimes.put(rule, ClockChanges.local(name, column.type()));
      }
    }
  }

  /**
   * The same, with a parser for text that is not canonical, if there is one. Only for {@link
   * #over}.
   */
  public void select(Column column, Column output, String reason, @Nullable TextParser parser) {
    if (parser == null) {
      select(column, output, reason);
      return;
    }
    String name = DuckDbSql.identifier(column.name());
    Conversion canonical = conversions.of(name, column.type(), output.type());
    String result = "_waybill_parsed" + parsed.size();
    String value = Conversion.tryCast(result, output.type());
    outputs.add(
        "CASE WHEN %s IS NULL THEN %s ELSE %s END AS %s"
            .formatted(result, canonical.value(), value, DuckDbSql.identifier(output.name())));
    RowRule rule =
        new RowRule(
            column.name(),
            "CASE WHEN %1$s IS NULL OR %1$s = '' THEN true ELSE %2$s IS NOT NULL END"
                .formatted(result, value),
            reason);
    require(rule);
    String quick =
        parser.readsCanonicalAsIs() ? requireNonNull(canonical.accepts(name)) : name + " IS NULL";
    parsed.put(rule, new Parsed(TextSql.of(name, column.type()), quick, parser, result));
  }

  /** Adds a rule over the input columns. */
  public void require(RowRule rule) {
    rules.add(rule);
  }

  /**
   * The SQL over {@code query}, whose result has the input's shape. Hidden columns pass through.
   */
  public String over(String query, DuckDb connection, Refusals refusals) {
    String select = unguarded(withParsed(query, connection));
    if (rules.isEmpty()) {
      return select;
    }
    List<RowRule> explained = explained(connection.context().timeZone().toString());
    String function =
        JavaFunctions.refusing(
            connection,
            (index, origin, value, keyText, rawText) -> {
              RowRule rule = explained.get(index);
              refusals.refuse(
                  input.hasOrigins() ? origin : null,
                  keyText,
                  rule.column(),
                  reason(rule, value),
                  rawText);
            });
    Map<String, Column> byName =
        input.columns().stream().collect(Collectors.toMap(Column::name, column -> column));
    String good =
        rules.stream().map(rule -> DuckDbSql.enclose(rule.condition())).collect(joining(" AND "));
    StringJoiner broken = new StringJoiner(" ", "CASE ", " END");
    StringJoiner value = new StringJoiner(" ", "CASE ", " END");
    for (int i = 0; i < explained.size(); i++) {
      RowRule rule = explained.get(i);
      Column column = byName.get(rule.column());
      Parsed text = parsed.get(rule);
      String when = "WHEN NOT " + DuckDbSql.enclose(rule.condition()) + " THEN ";
      broken.add(when + i);
      value.add(
          when + (text != null ? text.result() : column == null ? "NULL" : shortText(column)));
    }
    return "%s WHERE CASE WHEN %s THEN true ELSE %s(%s, %s, %s, %s, %s) END"
        .formatted(
            select,
            good,
            function,
            broken,
            input.hasOrigins() ? SqlScan.ORIGIN : "0",
            value,
            keyText(byName),
            rawText(connection.context()));
  }

  /** The rules, each after narrower ones that have a better reason for some of its refusals. */
  private List<RowRule> explained(String zone) {
    List<RowRule> all = new ArrayList<>();
    for (RowRule rule : rules) {
      String local = localTimes.get(rule);
      if (local != null) {
        all.add(
            new RowRule(
                rule.column(), ClockChanges.isNotSkipped(local), ClockChanges.whySkipped(zone)));
        all.add(
            new RowRule(
                rule.column(), ClockChanges.isNotRepeated(local), ClockChanges.whyRepeated(zone)));
      }
      all.add(rule);
    }
    return all;
  }

  private String reason(RowRule rule, @Nullable String value) {
    if (parsed.containsKey(rule) && value != null && value.startsWith(TextParser.REFUSED)) {
      return value.substring(TextParser.REFUSED.length());
    }
    return rule.column() == null
        ? rule.reason()
        : (value == null ? "NULL" : Texts.quote(value)) + " " + rule.reason();
  }

  /** Adds the parsers' results. Their functions are volatile, so DuckDB reads each text once. */
  private String withParsed(String query, DuckDb connection) {
    if (parsed.isEmpty()) {
      return query;
    }
    StringJoiner select = new StringJoiner(", ", "SELECT *, ", " FROM " + DuckDbSql.enclose(query));
    for (Parsed column : parsed.values()) {
      String function =
          JavaFunctions.texts(
              connection, texts -> column.parser().parse(texts, connection.context()));
      select.add(
          "CASE WHEN %s THEN NULL ELSE %s(%s) END AS %s"
              .formatted(column.quick(), function, column.text(), column.result()));
    }
    return select.toString();
  }

  private String unguarded(String query) {
    String columns =
        Stream.concat(outputs.stream(), input.hiddenColumns().stream().map(Column::name))
            .collect(joining(", "));
    return "SELECT %s FROM %s".formatted(columns, DuckDbSql.enclose(query));
  }

  /**
   * The same SQL for a DuckDB that cannot call Java. The first refused row fails the statement,
   * with an error that {@link #refusalIn} reads.
   */
  public String failingOver(String query) {
    if (rules.isEmpty()) {
      return unguarded(query);
    }
    StringJoiner guard = new StringJoiner(" ", " WHERE CASE ", " ELSE true END");
    for (RowRule rule : explained("the zone of --time-zone")) {
      String value =
          input.columns().stream()
              .filter(column -> column.name().equals(rule.column()))
              .map(column -> "coalesce(hex(%s), '-')".formatted(shortText(column)))
              .findFirst()
              .orElse("'-'");
      guard.add(
          "WHEN NOT %s THEN error(concat('waybill:', hex(%s), ':', hex(%s), ':', %s, ':'))"
              .formatted(
                  DuckDbSql.enclose(rule.condition()),
                  DuckDbSql.literal(Objects.requireNonNullElse(rule.column(), "")),
                  DuckDbSql.literal(rule.reason()),
                  value));
    }
    return unguarded(query) + guard;
  }

  /** The row that an error of {@link #failingOver} stands for; null for any other error. */
  public static @Nullable Rejection refusalIn(String error, Place place) {
    Matcher parts = REFUSAL.matcher(error);
    if (!parts.find()) {
      return null;
    }
    String column = unhex(parts.group(1));
    String value = parts.group(3).equals("-") ? "NULL" : Texts.quote(unhex(parts.group(3)));
    return new Rejection(
        ErrorCode.VALUE_REFUSED,
        place,
        column.isEmpty() ? null : column,
        (column.isEmpty() ? "" : value + " ") + unhex(parts.group(2)),
        null);
  }

  private static String unhex(String digits) {
    return new String(HexFormat.of().parseHex(digits), StandardCharsets.UTF_8);
  }

  private String keyText(Map<String, Column> byName) {
    if (key.isEmpty() || !byName.keySet().containsAll(key)) {
      return "NULL";
    }
    return key.stream()
        .map(
            name ->
                DuckDbSql.literal(name + " = ")
                    + ", "
                    + shortText(requireNonNull(byName.get(name))))
        .collect(joining(", ', ', ", "concat(", ")"));
  }

  private String rawText(LoadContext context) {
    if (input.hasRawTexts()) {
      return SqlScan.RAW_TEXT;
    }
    return context.keepsRawText() ? JsonSql.ofRow(input.columns()) : "NULL";
  }

  private static String shortText(Column column) {
    return "left(%s, %s)"
        .formatted(TextSql.of(DuckDbSql.identifier(column.name()), column.type()), LONGEST_VALUE);
  }
}
