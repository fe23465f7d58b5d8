package dev.waybill.api.source;

import static java.util.stream.Collectors.joining;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.Nearest;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What to read from a database. With no patterns and no query, that is every table.
 *
 * @param patterns {@code [SCHEMA.]NAME}, with {@code *} for any characters
 * @param query a query in the source's dialect, to read in place of tables
 * @param splitBy an expression to read in parallel by
 */
public record TableSelection(
    List<String> patterns,
    List<String> exclusions,
    @Nullable String query,
    @Nullable String splitBy) {
  /** Where targets keep their history. Only a pattern that names it reads it. */
  public static final String OWN_SCHEMA = "_waybill";

  private static final int MOST_NAMES_SHOWN = 10;

  /**
   * Picks from a database's tables, keeping their order. A pattern without a schema looks in the
   * default one, an exclusion without one in all. Letter case counts only where it makes a match.
   *
   * @param tables each with its schema, or all without where the database has none
   * @throws LoadException if a pattern matches nothing, or nothing is left
   */
  public List<TableName> choose(
      List<TableName> tables, @Nullable String defaultSchema, Location database) {
    List<TableName> users = tables.stream().filter(table -> !isOwn(table)).toList();
    Set<TableName> chosen = new HashSet<>(patterns.isEmpty() ? users : List.of());
    for (String pattern : patterns) {
      List<TableName> found =
          matching(pattern, pattern.contains(OWN_SCHEMA) ? tables : users, defaultSchema);
      if (found.isEmpty()) {
        throw nothing(
            "no table of %s matches %s%s"
                .formatted(database, Texts.quote(pattern), hint(pattern, users)),
            users);
      }
      chosen.addAll(found);
    }
    exclusions.forEach(exclusion -> matching(exclusion, tables, null).forEach(chosen::remove));
    if (chosen.isEmpty()) {
      throw nothing("there is no table to read in " + database, users);
    }
    return tables.stream().filter(chosen::contains).toList();
  }

  /**
   * The notice, if one is due, that a load of every table leaves these out.
   *
   * @param views all of the database's views, and whatever else only a pattern reads
   */
  public List<String> noticeOfViews(List<TableName> views) {
    Set<TableName> left = new LinkedHashSet<>(views);
    exclusions.forEach(exclusion -> matching(exclusion, views, null).forEach(left::remove));
    return left.isEmpty() || !patterns.isEmpty()
        ? List.of()
        : List.of(
            "the load leaves out %s: %s; --from-table copies the rows of the views that it matches"
                .formatted(Texts.count(left.size(), "view"), some(left)));
  }

  /** Whether an exclusion matches a name. */
  public boolean excludes(TableName table) {
    return exclusions.stream()
        .anyMatch(exclusion -> !matching(exclusion, List.of(table), null).isEmpty());
  }

  private static String some(Collection<TableName> tables) {
    return tables.stream().limit(MOST_NAMES_SHOWN).map(TableName::toString).collect(joining(", "))
        + (tables.size() > MOST_NAMES_SHOWN ? " and more" : "");
  }

  /** Whether a table is Waybill's own. A database without schemas has the name as a prefix. */
  public static boolean isOwn(TableName table) {
    return OWN_SCHEMA.equals(table.schema()) || table.name().startsWith(OWN_SCHEMA + "_");
  }

  private static List<TableName> matching(
      String pattern, List<TableName> tables, @Nullable String defaultSchema) {
    TableName wanted = TableName.parse(pattern);
    String schema =
        wanted.schema() != null ? wanted.schema() : Objects.requireNonNullElse(defaultSchema, "*");
    List<TableName> found = List.of();
    int ignoringCase = Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE;
    for (int flags : pattern.contains("*") ? List.of(ignoringCase) : List.of(0, ignoringCase)) {
      Predicate<String> schemas = wildcard(schema, flags);
      Predicate<String> names = wildcard(wanted.name(), flags);
      found =
          tables.stream()
              .filter(
                  table ->
                      schemas.test(Objects.requireNonNullElse(table.schema(), ""))
                          && names.test(table.name()))
              .toList();
      if (!found.isEmpty()) {
        break;
      }
    }
    return found;
  }

  private static Predicate<String> wildcard(String pattern, int flags) {
    return Pattern.compile(
            Arrays.stream(pattern.split("\\*+", -1)).map(Pattern::quote).collect(joining(".*")),
            flags | Pattern.DOTALL)
        .asMatchPredicate();
  }

  /** Suggests a table, or else all tables of a schema. */
  private static String hint(String pattern, List<TableName> tables) {
    String table = Nearest.hint(pattern, tables.stream().map(TableName::toString).toList());
    String schema =
        Nearest.hint(
            pattern.endsWith(".*") ? pattern : pattern + ".*",
            tables.stream()
                .filter(name -> name.schema() != null)
                .map(name -> new TableName(name.schema(), "*").toString())
                .distinct()
                .toList());
    if (tables.stream().anyMatch(name -> pattern.equalsIgnoreCase(name.schema()))) {
      return " (for that schema's tables, write %s)".formatted(Texts.quote(pattern + ".*"));
    }
    return table.isEmpty() || pattern.endsWith(".*") ? schema : table;
  }

  private static LoadException nothing(String problem, List<TableName> tables) {
    return new LoadException(
        ErrorCode.SOURCE_NOT_FOUND,
        problem
            + (tables.isEmpty()
                ? "; check the database's name and the user's privileges"
                : "; it has " + some(tables)));
  }
}
