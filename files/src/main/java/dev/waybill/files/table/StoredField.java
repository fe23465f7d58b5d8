package dev.waybill.files.table;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.files.format.parquet.ParquetFormat;
import dev.waybill.files.format.union.CommonType;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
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
  private static final String LAYOUTS =
      """
      SELECT file_name, md5(string_agg(CAST(
          (column_id > 0 AND repetition_type = 'REPEATED', CASE WHEN column_id > 0 THEN name END,
           field_id, type, num_children, converted_type, logical_type, scale, precision, duckdb_type)
          AS VARCHAR), '' ORDER BY column_id))
      FROM parquet_schema(%s) GROUP BY file_name
      """;

  /** An entry of a footer's schema. */
  private record Node(String name, @Nullable Long id, int childCount, List<Node> children) {}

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
    if (files.isEmpty()) {
      return List.of();
    }
    Map<Path, String> layouts = new HashMap<>();
    try {
      duckDb.forEach(
          LAYOUTS.formatted(FileSql.list(files)),
          row -> layouts.put(Path.of(row.getString(1)), row.getString(2)));
    } catch (LoadException e) {
      for (int i = 0; i < files.size(); i++) {
        read(files.get(i), names.get(i), duckDb);
      }
      throw e;
    }
    Map<String, List<StoredField>> columns = new HashMap<>();
    return IntStream.range(0, files.size())
        .mapToObj(
            i ->
                columns.computeIfAbsent(
                    requireNonNull(layouts.get(files.get(i))),
                    layout -> read(files.get(i), names.get(i), duckDb)))
        .toList();
  }

  /** One file's columns. */
  public static List<StoredField> read(Path file, String name, DuckDb duckDb) {
    String quoted = DuckDbSql.fileLiteral(file);
    try {
      Node root =
          tree(
              duckDb
                  .query(
                      "SELECT field_id, num_children, name FROM parquet_schema(%s)"
                          .formatted(quoted),
                      row ->
                          new Node(
                              row.getString(3),
                              row.getObject(1, Long.class),
                              row.getInt(2),
                              new ArrayList<>()))
                  .iterator());
      return members(
          duckDb.query(
              "DESCRIBE FROM read_parquet(%s, hive_partitioning = false)".formatted(quoted),
              row ->
                  Column.of(
                      row.getString(1),
                      CommonType.settled(ParquetFormat.type(row.getString(1), row.getString(2))))),
          root);
    } catch (LoadException e) {
      if (e.code() == ErrorCode.CANCELLED || e.code() == ErrorCode.UNSUPPORTED_TYPE) {
        throw e;
      }
      throw new LoadException(
          ErrorCode.MALFORMED_INPUT,
          Texts.printable(
              "%s cannot be read as Parquet (%s); if it is damaged or cut short, copy it again"
                  .formatted(name, e.getMessage().replace(file.toString(), name))),
          e);
    }
  }

  private static Node tree(Iterator<Node> nodes) {
    Node node = nodes.next();
    for (int i = 0; i < node.childCount(); i++) {
      node.children().add(tree(nodes));
    }
    return node;
  }

  /** Pairs DuckDB's types with the footer's ids. Old spellings of lists have none. */
  private static List<StoredField> members(List<Column> members, @Nullable Node parent) {
    List<StoredField> fields = new ArrayList<>();
    for (int i = 0; i < members.size(); i++) {
      Node node =
          parent != null && parent.childCount() == members.size() ? parent.children().get(i) : null;
      DataType type = members.get(i).type();
      // A list or map has its members in a repeated group.
      Node holder =
          node != null && type.kind() != TypeKind.STRUCT && node.childCount() == 1
              ? node.children().get(0)
              : node;
      fields.add(
          new StoredField(
              members.get(i).name(),
              node == null ? members.get(i).name() : node.name(),
              node == null ? null : node.id(),
              type,
              members(type.members(), holder)));
    }
    return fields;
  }
}
