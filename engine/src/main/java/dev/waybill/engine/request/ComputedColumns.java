package dev.waybill.engine.request;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

import dev.waybill.api.Texts;
import dev.waybill.api.source.SourceTable;
import dev.waybill.api.target.ExistingColumn;
import dev.waybill.api.target.ExistingTable;
import dev.waybill.api.type.Column;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Passes over the source's values for the columns that a table computes, and renames the others.
 */
public final class ComputedColumns {

  private final Renaming renaming;

  /** By the source's names, as they were when all were still read. */
  private Map<String, String> names = Map.of();

  private Set<String> passedOver = Set.of();

  public ComputedColumns(Renaming renaming) {
    this.renaming = renaming;
  }

  /** Forgets all, as another attempt may read other columns. */
  public void reset() {
    passedOver = Set.of();
  }

  /** The rows without the columns that are passed over, if the source can leave them out. */
  public SourceTable narrow(SourceTable rows) {
    return passedOver.isEmpty()
        ? rows
        : rows.withColumns(
            names.keySet().stream().filter(name -> !passedOver.contains(name)).toList());
  }

  /** Those of the source's columns that are loaded. */
  public List<Column> loaded(List<Column> given) {
    if (passedOver.isEmpty()) {
      names = renaming.columns(given);
    }
    return given.stream().filter(column -> !passedOver.contains(column.name())).toList();
  }

  public List<Column> renamed(List<Column> loaded) {
    return loaded.stream()
        .map(column -> column.withName(names.getOrDefault(column.name(), column.name())))
        .toList();
  }

  /** The same as {@link #passOver}, for the columns that an existing table computes. */
  public boolean passOver(@Nullable ExistingTable table) {
    return table != null
        && passOver(
            table.columns().stream()
                .filter(column -> column.filling() == ExistingColumn.Filling.GENERATED)
                .map(ExistingColumn::name)
                .toList());
  }

  /**
   * Notes the columns that a table computes, by its own names for them.
   *
   * @return whether the table must be planned again, without some that the source gives
   */
  public boolean passOver(List<String> computed) {
    Set<String> found =
        names.keySet().stream()
            .filter(
                name ->
                    computed.stream().anyMatch(requireNonNull(names.get(name))::equalsIgnoreCase))
            .collect(toCollection(LinkedHashSet::new));
    if (!passedOver.isEmpty() || found.isEmpty() || found.size() == names.size()) {
      return false;
    }
    passedOver = found;
    return true;
  }

  /** What the waybill says of it. */
  public List<String> notices(boolean migrates) {
    List<String> notices = new ArrayList<>();
    if (!passedOver.isEmpty() && !migrates) {
      notices.add(
          "the table computes its column %s, so the source's values for it are passed over"
              .formatted(passedOver.stream().map(Texts::quote).collect(joining(", "))));
    }
    names.forEach(
        (own, name) -> {
          if (!own.equalsIgnoreCase(name)) {
            notices.add(
                "column %s is named %s, which needs no quotes".formatted(Texts.quote(own), name));
          }
        });
    return notices;
  }
}
