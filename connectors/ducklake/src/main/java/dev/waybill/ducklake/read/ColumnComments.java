package dev.waybill.ducklake.read;

import static dev.waybill.api.type.UniqueNames.fold;

import dev.waybill.api.type.Column;
import dev.waybill.ducklake.metadata.LakeField;
import dev.waybill.ducklake.metadata.LakeTable;
import dev.waybill.sql.analysis.SqlTokens;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives a query's column the comment of the table's column that it passes on, renamed or not. */
final class ColumnComments {
  private ColumnComments() {}

  static List<Column> withComments(
      List<Column> columns, SqlTokens tokens, Collection<LakeTable> tables) {
    return columns.stream()
        .map(
            column ->
                new Column(
                    column.name(),
                    column.type(),
                    column.nullable(),
                    comment(column, tokens, tables)))
        .toList();
  }

  private static @Nullable String comment(
      Column column, SqlTokens tokens, Collection<LakeTable> tables) {
    String origin = origin(column.name(), tokens, new HashSet<>());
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

  /** The name that a column had before each renaming; null if the query computes it anywhere. */
  private static @Nullable String origin(String name, SqlTokens tokens, Set<String> seen) {
    Set<String> sources = new HashSet<>();
    for (int i = 0; i < tokens.size(); i++) {
      if (!fold(tokens.get(i).unquoted()).equals(fold(name)) || tokens.get(i + 1).is("(", ".")) {
        continue;
      }
      SqlTokens.Token before = tokens.get(i - 1);
      if (before.is("as")) {
        int start = tokens.get(i - 3).is(".") ? i - 4 : i - 2;
        if (!tokens.get(start - 1).is("select", "distinct", ",", "rename")
            && !tokens.get(start - 2).is("rename")) {
          return null;
        }
        sources.add(fold(tokens.get(i - 2).unquoted()));
      } else if (tokens.get(i + 1).is(":")
          || before.is(")", "]", "end")
          || before.text().matches("(?s)['\\d].*")) {
        return null;
      }
    }
    sources.remove(fold(name));
    if (sources.isEmpty()) {
      return name;
    }
    return sources.size() == 1 && seen.add(fold(name))
        ? origin(sources.iterator().next(), tokens, seen)
        : null;
  }
}
