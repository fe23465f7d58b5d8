package dev.waybill.sql.analysis;

import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.sql.DuckDbSql;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A column of one of a query's inputs, or a member of such a column's structs.
 *
 * @param relation which input, counted from 0
 * @param path the column, then the members that lead to the value
 */
public record InputColumn(int relation, List<Column> path) {
  public InputColumn(int relation, Column column) {
    this(relation, List.of(column));
  }

  public Column column() {
    return path.get(0);
  }

  public DataType type() {
    return path.get(path.size() - 1).type();
  }

  public boolean isMember() {
    return path.size() > 1;
  }

  /** Its member of this name, if it has one. */
  Stream<InputColumn> member(String name) {
    return members(type(), name)
        .map(
            member ->
                new InputColumn(
                    relation, Stream.concat(path.stream(), Stream.of(member)).toList()));
  }

  /** Its type where its column has another; null if that lacks the member. */
  public @Nullable DataType typeIn(DataType columnType) {
    Stream<DataType> type = Stream.of(columnType);
    for (Column step : path.subList(1, path.size())) {
      type = type.flatMap(outer -> members(outer, step.name())).map(Column::type);
    }
    return type.findFirst().orElse(null);
  }

  /** A type of its column, changed so that this value is text. */
  public DataType asTextIn(DataType columnType) {
    if (!isMember()) {
      return DataType.VARCHAR;
    }
    InputColumn inner = new InputColumn(relation, path.subList(1, path.size()));
    return DataType.struct(
        columnType.members().stream()
            .map(
                member ->
                    member.name().equals(inner.column().name())
                        ? member.withType(inner.asTextIn(member.type()))
                        : member)
            .toList());
  }

  /** SQL for a value of its column, in which this one is NULL. */
  public String nulledIn(String value) {
    if (!isMember()) {
      return "CASE WHEN false THEN %s END".formatted(value);
    }
    InputColumn inner = new InputColumn(relation, path.subList(1, path.size()));
    String member = DuckDbSql.identifier(inner.column().name());
    return "struct_update(%s, %s := %s)"
        .formatted(value, member, inner.nulledIn("(%s).%s".formatted(value, member)));
  }

  public String sql() {
    return path.stream()
        .map(step -> DuckDbSql.identifier(step.name()))
        .collect(Collectors.joining("."));
  }

  private static Stream<Column> members(DataType type, String name) {
    return type.kind() == TypeKind.STRUCT
        ? type.members().stream().filter(member -> member.name().equalsIgnoreCase(name))
        : Stream.empty();
  }
}
