package dev.waybill.engine.plan;

import static java.util.stream.Collectors.joining;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Mode;
import dev.waybill.api.Nearest;
import dev.waybill.api.Texts;
import dev.waybill.api.target.ExistingColumn;
import dev.waybill.api.target.ExistingTable;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.sql.convert.ColumnNames;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Matches the source's columns with those of the target's table, by name. */
public final class ColumnMatcher {
  private static final int MOST_NAMES_SHOWN = 12;

  private ColumnMatcher() {}

  /** Returns the columns under the names that they have, or will have, in the target. */
  static List<Column> match(
      List<Column> columns,
      @Nullable ExistingTable table,
      Predicate<String> mayAdd,
      Mode mode,
      int maxNameBytes,
      List<String> notices) {
    List<String> fitted = fitted(columns, table, maxNameBytes);
    List<Column> matched = new ArrayList<>();
    if (table == null) {
      for (int i = 0; i < columns.size(); i++) {
        if (!fitted.get(i).equals(columns.get(i).name())) {
          notices.add(
              "column %s is named %s, as the target takes no longer name"
                  .formatted(Texts.quote(columns.get(i).name()), Texts.quote(fitted.get(i))));
        }
        matched.add(columns.get(i).withName(fitted.get(i)));
      }
      return matched;
    }
    Map<String, List<ExistingColumn>> byFoldedName =
        table.columns().stream()
            .collect(Collectors.groupingBy(column -> UniqueNames.fold(column.name())));
    Set<ExistingColumn> unfilled = new LinkedHashSet<>(table.columns());
    List<String> unknown = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      String name = fitted.get(i);
      List<ExistingColumn> candidates =
          byFoldedName.getOrDefault(UniqueNames.fold(name), List.of());
      ExistingColumn found =
          candidates.stream()
              .filter(column -> candidates.size() == 1 || column.name().equals(name))
              .findFirst()
              .orElse(null);
      if (found == null && mayAdd.test(name)) {
        matched.add(columns.get(i).withName(name));
      } else if (found == null) {
        unknown.add(columns.get(i).name());
      } else if (found.filling() == ExistingColumn.Filling.GENERATED) {
        throw mismatch(
            "table %s computes its column %s and takes no value for it; leave it out with --select"
                .formatted(table.name(), Texts.quote(found.name())));
      } else {
        unfilled.remove(found);
        matched.add(columns.get(i).withName(found.name()));
      }
    }
    if (!unknown.isEmpty()) {
      String hint =
          Nearest.hint(unknown.get(0), unfilled.stream().map(ExistingColumn::name).toList());
      throw mismatch(
          "table %s has no column %s%s; add it with --evolve, or rename or leave it out with --select"
              .formatted(
                  table.name(),
                  list(unknown),
                  unknown.size() == 1 && !hint.isEmpty()
                      ? hint
                      : " (it has "
                          + list(table.columns().stream().map(ExistingColumn::name).toList())
                          + ")"));
    }
    List<String> required = names(unfilled, ExistingColumn.Filling.REQUIRED);
    if (!required.isEmpty()) {
      throw mismatch(
          "the source has no column %s, which table %s requires and has no default for; supply it with --select, or let it take NULL with --evolve"
              .formatted(list(required), table.name()));
    }
    List<String> defaulted =
        names(unfilled, ExistingColumn.Filling.OPTIONAL, ExistingColumn.Filling.DEFAULTED);
    if (!defaulted.isEmpty()) {
      notices.add(
          "the source has no column %s, which takes the table's default%s"
              .formatted(list(defaulted), mode.isKeyed() ? " in new rows" : ""));
    }
    return matched;
  }

  private static List<String> fitted(
      List<Column> columns, @Nullable ExistingTable table, int maxNameBytes) {
    List<String> names = columns.stream().map(Column::name).toList();
    return UniqueNames.of(
        table == null
            ? names
            : ColumnNames.ofColumnsInto(
                names, table.columns().stream().map(ExistingColumn::name).toList()),
        maxNameBytes);
  }

  /** The table's columns of one filling that the source's columns leave out. */
  static List<ExistingColumn> lacking(
      List<Column> columns, ExistingTable table, ExistingColumn.Filling filling, int maxNameBytes) {
    Set<String> given =
        fitted(columns, table, maxNameBytes).stream()
            .map(UniqueNames::fold)
            .collect(Collectors.toSet());
    return table.columns().stream()
        .filter(
            column ->
                column.filling() == filling && !given.contains(UniqueNames.fold(column.name())))
        .toList();
  }

  /** The columns that the table has, with a notice about the others. */
  static List<Column> withoutExtras(
      List<Column> columns, ExistingTable table, int maxNameBytes, List<String> notices) {
    Set<String> known =
        table.columns().stream()
            .map(column -> UniqueNames.fold(column.name()))
            .collect(Collectors.toSet());
    List<String> fitted = fitted(columns, table, maxNameBytes);
    List<Column> kept = new ArrayList<>();
    List<String> extras = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      if (known.contains(UniqueNames.fold(fitted.get(i)))) {
        kept.add(columns.get(i));
      } else {
        extras.add(columns.get(i).name());
      }
    }
    if (kept.isEmpty()) {
      throw mismatch(
          "table %s has none of the source's columns %s; rename them, or pair them by position"
              .formatted(table.name(), list(extras)));
    }
    if (!extras.isEmpty()) {
      notices.add("the table has no column %s, which is left out".formatted(list(extras)));
    }
    return kept;
  }

  private static List<String> names(
      Set<ExistingColumn> columns, ExistingColumn.Filling... fillings) {
    return columns.stream()
        .filter(column -> List.of(fillings).contains(column.filling()))
        .map(ExistingColumn::name)
        .toList();
  }

  /** The column that an option names, in any letter case. */
  static Column find(String option, String name, List<Column> columns) {
    return columns.stream()
        .filter(column -> column.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(() -> noSuchColumn(option, name, columns));
  }

  static LoadException noSuchColumn(String option, String name, List<Column> columns) {
    List<String> names = columns.stream().map(Column::name).toList();
    return new LoadException(
        ErrorCode.INVALID_OPTION,
        "%s names the column %s, which the source lacks%s; it has %s"
            .formatted(option, Texts.quote(name), Nearest.hint(name, names), list(names)));
  }

  /** Some names for a message. */
  public static String list(List<String> names) {
    String shown = names.stream().limit(MOST_NAMES_SHOWN).map(Texts::quote).collect(joining(", "));
    return names.size() <= MOST_NAMES_SHOWN
        ? shown
        : shown + " and " + (names.size() - MOST_NAMES_SHOWN) + " more";
  }

  private static LoadException mismatch(String message) {
    return new LoadException(ErrorCode.COLUMN_MISMATCH, message);
  }
}
