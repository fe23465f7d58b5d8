package dev.waybill.files.table;

import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.files.format.LocalCopy;
import dev.waybill.files.format.parquet.ParquetColumn;
import dev.waybill.files.format.parquet.ParquetSchema;
import dev.waybill.sql.DuckDb;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A column, or a member of one, where rows are stored: in a Parquet file, or inlined in a catalog.
 *
 * @param name as DuckDB has it, which numbers those that differ only in letter case
 * @param spelling the name as the file has it
 * @param id null if the file has none
 */
public record StoredField(
    String name, String spelling, @Nullable Long id, DataType type, List<StoredField> children) {

  public StoredField(String name, @Nullable Long id, DataType type, List<StoredField> children) {
    this(name, name, id, type, children);
  }

  /** A field that is stored just as the table has it. */
  public static StoredField of(TableField field) {
    return new StoredField(
        field.name(),
        field.id(),
        field.type(),
        field.children().stream().map(StoredField::of).toList());
  }

  /** The position of the field of this name, or -1. */
  public static int indexOf(List<StoredField> fields, String name) {
    return fields.stream().map(StoredField::name).toList().indexOf(name);
  }

  /**
   * Each file's columns, from its footer. Files of one layout share one list.
   *
   * @param names what to call the files in a message
   */
  public static List<List<StoredField>> read(List<Path> files, List<String> names, DuckDb duckDb) {
    IdentityHashMap<ParquetSchema, List<StoredField>> fields = new IdentityHashMap<>();
    return ParquetSchema.read(LocalCopy.of(names, files), duckDb).stream()
        .map(
            schema ->
                fields.computeIfAbsent(schema, each -> members(each.columns(), each.stored())))
        .toList();
  }

  /** One file's columns. */
  public static List<StoredField> read(Path file, String name, DuckDb duckDb) {
    ParquetSchema schema = ParquetSchema.read(new LocalCopy(name, file), duckDb);
    return members(schema.columns(), schema.stored());
  }

  /** Pairs DuckDB's types with the footer's ids. Old spellings of lists have none. */
  private static List<StoredField> members(List<Column> members, List<ParquetColumn> stored) {
    List<StoredField> fields = new ArrayList<>();
    for (int i = 0; i < members.size(); i++) {
      ParquetColumn node = stored.size() == members.size() ? stored.get(i) : null;
      DataType type = members.get(i).type();
      // A list or map has its members in a repeated group.
      ParquetColumn holder =
          node != null && type.kind() != TypeKind.STRUCT && node.children().size() == 1
              ? node.children().get(0)
              : node;
      fields.add(
          new StoredField(
              members.get(i).name(),
              node == null ? members.get(i).name() : node.name(),
              node == null ? null : node.id(),
              type,
              members(type.members(), holder == null ? List.of() : holder.children())));
    }
    return fields;
  }
}
