package dev.waybill.folder.table;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Nearest;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.ColumnMapping;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.files.write.ParquetTypes;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a table's files hold.
 *
 * @param columns in the types that the files hold, partition columns included
 * @param partitionBy the columns whose values name folders
 * @param partitionsInFiles whether the files hold those columns too, which Hive's layout does not
 */
public record StoredTable(
    List<Column> columns,
    @Nullable String comment,
    List<String> partitionBy,
    boolean partitionsInFiles)
    implements Serializable {

  /** A new table for the rows of a request, partitioned by columns as the user spelled them. */
  public static StoredTable of(
      TableRequest request, UnaryOperator<DataType> storable, List<String> partitionBy) {
    List<Column> columns =
        request.columns().stream()
            .map(column -> column.withType(storable.apply(column.type())))
            .toList();
    List<String> keys =
        partitionBy.stream().map(key -> partitionColumn(key, columns, request.name())).toList();
    if (Set.copyOf(keys).size() < keys.size()) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION, "--partition-by names a column twice; name each once");
    }
    if (keys.size() == columns.size()) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "--partition-by names every column of table %s; leave one for the files"
              .formatted(request.name()));
    }
    return new StoredTable(columns, request.comment(), keys, false);
  }

  private static String partitionColumn(String key, List<Column> columns, TableName table) {
    Column column = find(columns, key);
    if (column == null) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "--partition-by names the column %s, which table %s lacks%s; name another, or add it with --select"
              .formatted(
                  Texts.quote(key),
                  table,
                  Nearest.hint(key, columns.stream().map(Column::name).toList())));
    }
    TypeKind kind = column.type().kind();
    if (kind.isNested()
        || kind.isFloatingPoint()
        || EnumSet.of(TypeKind.BLOB, TypeKind.JSON, TypeKind.GEOMETRY).contains(kind)) {
      throw new LoadException(
          ErrorCode.UNSUPPORTED_TYPE,
          "--partition-by names the column %s, whose type %s cannot name a folder; convert it with --select"
              .formatted(Texts.quote(key), column.type()));
    }
    return column.name();
  }

  /** The column of this name in any letter case, if there is one. */
  public static @Nullable Column find(List<Column> columns, String name) {
    return columns.stream()
        .filter(column -> UniqueNames.fold(column.name()).equals(UniqueNames.fold(name)))
        .findFirst()
        .orElse(null);
  }

  /** Whether a column's values are in the folders' names alone. */
  boolean isOnlyInFolders(Column column) {
    return !partitionsInFiles && partitionBy.contains(column.name());
  }

  /** Maps the request's columns, each of which this table has, to the stored ones. */
  public TablePlan plan(TableRequest request, List<String> otherNotices) {
    Map<String, DataType> types = new HashMap<>();
    columns.forEach(column -> types.put(column.name(), column.type()));
    List<ColumnMapping> mappings = new ArrayList<>();
    List<String> notices = new ArrayList<>(otherNotices);
    for (Column column : request.columns()) {
      DataType type = requireNonNull(types.get(column.name()));
      mappings.add(ColumnMapping.storedAs(column, type.toString(), type));
    }
    if (!request.primaryKey().isEmpty()) {
      notices.add("the primary key is left out, as files have no keys");
    }
    return new TablePlan(request, mappings, List.of(), notices);
  }

  /** Tells of the request's columns that get another type only because Parquet lacks theirs. */
  public List<String> parquetNotices(TableRequest request) {
    Map<String, DataType> types = new HashMap<>();
    columns.forEach(column -> types.put(column.name(), column.type()));
    return request.columns().stream()
        .filter(column -> ParquetTypes.storable(column.type()).equals(types.get(column.name())))
        .flatMap(column -> Stream.ofNullable(ParquetTypes.notice(column)))
        .toList();
  }

  /** The columns, without NOT NULL where the request's own column already rules NULL out. */
  public List<Column> columnsToGuard(TableRequest request) {
    Set<String> neverNull =
        request.columns().stream()
            .filter(column -> !column.nullable())
            .map(Column::name)
            .collect(toSet());
    return columns.stream()
        .map(
            column ->
                neverNull.contains(column.name())
                    ? Column.of(column.name(), column.type())
                    : column)
        .toList();
  }
}
