package dev.waybill.ducklake.read;

import dev.waybill.api.type.Column;
import dev.waybill.ducklake.metadata.LakeField;
import dev.waybill.ducklake.metadata.LakeTable;
import dev.waybill.sql.analysis.ColumnAliases;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives a query's column the comment of the table's column that it passes on, renamed or not. */
final class ColumnComments {
  private ColumnComments() {}

  static List<Column> withComments(
      List<Column> columns, ColumnAliases aliases, Collection<LakeTable> tables) {
    return columns.stream()
        .map(
            column ->
                new Column(
                    column.name(),
                    column.type(),
                    column.nullable(),
                    comment(column, aliases, tables)))
        .toList();
  }

  private static @Nullable String comment(
      Column column, ColumnAliases aliases, Collection<LakeTable> tables) {
    String origin = aliases.origin(column.name());
    List<String> comments =
        tables.stream()
            .flatMap(
                table ->
                    Stream.ofNullable(
                        origin == null ? null : LakeField.find(table.fields(), origin)))
            .filter(field -> field.type().equals(column.type()))
            .flatMap(field -> Stream.ofNullable(field.comment()))
            .distinct()
            .toList();
    return comments.size() == 1 ? comments.get(0) : null;
  }
}
