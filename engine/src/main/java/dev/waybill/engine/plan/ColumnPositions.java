package dev.waybill.engine.plan;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.source.AssumedHeader;
import dev.waybill.api.source.Scan;
import dev.waybill.api.target.ExistingColumn;
import dev.waybill.api.target.ExistingTable;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.UniqueNames;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Pairs the source's columns, in their order, with those of a table that take values. */
final class ColumnPositions {
  private ColumnPositions() {}

  private static List<ExistingColumn> writable(ExistingTable table) {
    return table.columns().stream()
        .filter(column -> column.filling() != ExistingColumn.Filling.GENERATED)
        .toList();
  }

  /** Whether pairing by name would give the same. */
  static boolean agree(List<Column> source, ExistingTable table) {
    List<ExistingColumn> targets = writable(table);
    return IntStream.range(0, Math.min(source.size(), targets.size()))
        .allMatch(
            i ->
                UniqueNames.fold(source.get(i).name())
                    .equals(UniqueNames.fold(targets.get(i).name())));
  }

  /** The table as the source should see it: each column bears the name of the one that fills it. */
  static ExistingTable namedAfter(List<Column> source, ExistingTable table) {
    List<ExistingColumn> targets = writable(table);
    return new ExistingTable(
        table.name(),
        IntStream.range(0, Math.min(source.size(), targets.size()))
            .mapToObj(
                i ->
                    new ExistingColumn(
                        source.get(i).name(),
                        targets.get(i).typeName(),
                        targets.get(i).type(),
                        targets.get(i).filling()))
            .toList(),
        List.of());
  }

  /**
   * Nothing tells a first row from a header if the table could hold it. By name, such a file is
   * refused; by position, it would lose that row without a word.
   */
  static void requireSureHeaders(Scan scan, List<Column> source, ExistingTable table) {
    List<String> names = table.columns().stream().map(ExistingColumn::name).toList();
    Map<String, @Nullable DataType> types = new HashMap<>();
    namedAfter(source, table).columns().forEach(column -> types.put(column.name(), column.type()));
    for (AssumedHeader header : scan.assumedHeaders()) {
      header.requireSure(names, column -> types.get(header.cells().get(column)));
    }
  }

  private static boolean hasColumn(List<ExistingColumn> columns, String name) {
    return columns.stream().anyMatch(column -> column.name().equalsIgnoreCase(name));
  }

  /** The source's columns, each under the name of the table's column that it fills. */
  static List<Column> rename(List<Column> source, ExistingTable table, List<String> notices) {
    List<ExistingColumn> targets = writable(table);
    if (source.size() > targets.size()) {
      throw new LoadException(
          ErrorCode.COLUMN_MISMATCH,
          "the source has %s and table %s takes %s, so there is no place for %s; select fewer, or pair them by name"
              .formatted(
                  Texts.count(source.size(), "column"),
                  table.name(),
                  targets.size(),
                  ColumnMatcher.list(
                      source.stream().skip(targets.size()).map(Column::name).toList())));
    }
    for (int i = 0; i < source.size(); i++) {
      String name = source.get(i).name();
      if (!targets.get(i).name().equalsIgnoreCase(name) && hasColumn(targets, name)) {
        notices.add(
            "by its position, column %s goes to %s, not to the column of its own name"
                .formatted(Texts.quote(name), Texts.quote(targets.get(i).name())));
      }
    }
    return IntStream.range(0, source.size())
        .mapToObj(i -> source.get(i).withName(targets.get(i).name()))
        .toList();
  }
}
