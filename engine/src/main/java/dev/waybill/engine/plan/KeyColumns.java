package dev.waybill.engine.plan;

import dev.waybill.api.AddedColumns;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Mode;
import dev.waybill.api.TableName;
import dev.waybill.api.source.Scan;
import dev.waybill.api.target.ExistingTable;
import dev.waybill.api.type.Column;
import dev.waybill.engine.request.LoadRequest;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the keys among a table's columns.
 *
 * @param matched each of the selected columns under its name in the target
 */
record KeyColumns(LoadRequest request, Scan scan, List<Column> selected, List<Column> matched) {
  /**
   * The selected columns that identify a row: those named, or else the table's key or the source's.
   */
  List<Column> identifying(TableName name, @Nullable ExistingTable existing) {
    if (!request.repeat().key().isEmpty()) {
      return request.repeat().key().stream()
          .map(column -> ColumnMatcher.find("--key", column, selected))
          .distinct()
          .toList();
    }
    if (!request.mode().isKeyed()) {
      return ofSource();
    }
    // A copy's key may be one that its source has given up.
    boolean followsSource = request.has(LoadRequest.Flag.SYNC) && !ofSource().isEmpty();
    if (existing != null && !existing.primaryKey().isEmpty() && !followsSource) {
      return existing.primaryKey().stream()
          .filter(column -> request.mode() != Mode.SCD2 || !Stamps.isStamp(column))
          .map(
              column ->
                  selected.get(
                      matched.indexOf(
                          ColumnMatcher.find("the table's primary key", column, matched))))
          .toList();
    }
    List<Column> key = ofSource();
    if (key.isEmpty()) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "table %s has no primary key to merge by; name the columns with --key".formatted(name));
    }
    return key;
  }

  /** Whether the source itself rules out two rows with the same values in these columns. */
  boolean isUnique(List<Column> key) {
    List<Column> own = ofSource();
    return !own.isEmpty()
        && key.containsAll(own)
        && request.select() == null
        && request.declaredTypes().isEmpty()
        && scan.enforcesKey();
  }

  boolean isOfSource(List<Column> key) {
    return Set.copyOf(key).equals(Set.copyOf(ofSource()));
  }

  /** The source's primary key, if all its columns are selected. */
  private List<Column> ofSource() {
    List<Column> key =
        scan.primaryKey().stream()
            .flatMap(part -> selected.stream().filter(column -> column.name().equals(part)))
            .toList();
    return key.size() == scan.primaryKey().size() ? key : List.of();
  }

  /** The primary key that {@code --keep-keys} gives a new table. */
  List<Column> kept(List<String> notices) {
    if (!request.has(LoadRequest.Flag.KEEP_KEYS)) {
      return List.of();
    }
    List<Column> key = ofSource();
    if (key.size() < scan.primaryKey().size()) {
      notices.add("the primary key is left out, as --select leaves out a part of it");
    }
    // Each version of a row has the row's key.
    return request.mode() == Mode.SCD2 && !key.isEmpty()
        ? Stream.concat(
                key.stream(),
                Stream.of(ColumnMatcher.find("--mode scd2", AddedColumns.VALID_FROM, selected)))
            .toList()
        : key;
  }

  String targetName(Column column) {
    return matched.get(selected.indexOf(column)).name();
  }

  List<String> targetNames(List<Column> some) {
    return some.stream().map(this::targetName).toList();
  }
}
