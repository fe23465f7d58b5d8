package dev.waybill.ducklake.metadata;

import static dev.waybill.api.type.UniqueNames.fold;
import static dev.waybill.sql.DuckDbSql.enclose;
import static dev.waybill.sql.DuckDbSql.literal;
import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.ducklake.catalog.CatalogTransaction;
import dev.waybill.files.table.TableField;
import dev.waybill.sql.DuckDbSql;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A column of a lake's table, or a member of one. Its id is its Parquet field id, and outlives
 * renames.
 *
 * @param typeName as the catalog spells it
 */
public record LakeField(
    long id,
    long order,
    String name,
    String typeName,
    boolean nullable,
    Defaults defaults,
    @Nullable String comment,
    List<LakeField> children)
    implements Serializable {

  /**
   * A field's default values.
   *
   * @param initial the value in rows that were stored before the column existed
   * @param value the value for new rows, which is a literal or an expression by {@code kind}
   */
  public record Defaults(
      @Nullable String initial,
      @Nullable String value,
      @Nullable String kind,
      @Nullable String dialect)
      implements Serializable {}

  /** Numbers a new column and its members depth first. */
  public static LakeField of(Column column, AtomicLong lastId) {
    long id = lastId.incrementAndGet();
    DataType type = column.type();
    return new LakeField(
        id,
        id,
        column.name(),
        LakeTypes.name(type),
        column.nullable(),
        new Defaults(null, "NULL", type.kind().isNested() ? "" : "literal", "duckdb"),
        column.comment(),
        type.members().stream()
            .map(member -> of(Column.of(member.name(), member.type()), lastId))
            .toList());
  }

  /** The columns of each table at a snapshot, or of one table. */
  static Map<Long, List<LakeField>> read(
      CatalogTransaction catalog, long snapshot, @Nullable Long table) {
    String chosen =
        CatalogTransaction.visibleAt(snapshot) + (table == null ? "" : " AND table_id = " + table);
    Map<List<Long>, String> comments = new HashMap<>();
    catalog.forEach(
        row -> comments.put(List.of(row.getLong(1), row.getLong(2)), row.getString(3)),
        "SELECT table_id, column_id, value FROM ducklake_column_tag WHERE key = 'comment' AND "
            + chosen);
    Map<Long, List<LakeField>> tables = new HashMap<>();
    Map<List<Long>, List<LakeField>> children = new HashMap<>();
    catalog.forEach(
        row -> {
          List<Long> key = List.of(row.getLong(1), row.getLong(2));
          Long parent = CatalogTransaction.optionalLong(row, 3);
          List<LakeField> siblings =
              parent == null
                  ? tables.computeIfAbsent(key.get(0), id -> new ArrayList<>())
                  : children.computeIfAbsent(List.of(key.get(0), parent), id -> new ArrayList<>());
          siblings.add(
              new LakeField(
                  key.get(1),
                  row.getLong(4),
                  row.getString(5),
                  row.getString(6),
                  !Objects.equals(CatalogTransaction.optionalFlag(row, 7), false),
                  new Defaults(
                      row.getString(8), row.getString(9), row.getString(10), row.getString(11)),
                  comments.get(key),
                  children.computeIfAbsent(key, id -> new ArrayList<>())));
        },
        "SELECT table_id, column_id, parent_column, column_order, column_name, column_type, nulls_allowed, initial_default, default_value, default_value_type, default_value_dialect FROM ducklake_column WHERE "
            + chosen
            + " ORDER BY column_order");
    return tables;
  }

  public static List<LakeField> ofTable(CatalogTransaction catalog, long snapshot, long table) {
    return requireNonNull(read(catalog, snapshot, table).get(table));
  }

  public static @Nullable LakeField find(List<LakeField> fields, String name) {
    return fields.stream()
        .filter(field -> fold(field.name).equals(fold(name)))
        .findFirst()
        .orElse(null);
  }

  public DataType type() {
    return LakeTypes.parse(
        name,
        typeName,
        children.stream().map(child -> Column.of(child.name, child.type())).toList());
  }

  Column column() {
    return new Column(name, type(), nullable, comment);
  }

  /**
   * How to find it in a file.
   *
   * @param mapping null to go by ids, or by position if the file has none
   */
  public TableField inFiles(@Nullable List<NameMapping> mapping) {
    NameMapping entry = NameMapping.entry(this, mapping);
    return new TableField(
        column(),
        mapping == null ? id : null,
        mapping == null ? null : Stream.ofNullable(entry).map(NameMapping::source).toList(),
        defaults.initial(),
        children.stream()
            .map(child -> child.inFiles(entry == null ? null : entry.children()))
            .toList());
  }

  /**
   * The same column, with a wider type of the same nesting. A struct may gain members at its end.
   */
  public LakeField widenedTo(DataType type, AtomicLong lastId) {
    List<LakeField> members = new ArrayList<>();
    for (Column member : type.members()) {
      members.add(
          members.size() < children.size()
              ? children.get(members.size()).widenedTo(member.type(), lastId)
              : of(Column.of(member.name(), member.type()), lastId));
    }
    return new LakeField(
        id, order, name, LakeTypes.name(type), nullable, defaults, comment, members);
  }

  public LakeField allowingNull() {
    return new LakeField(id, order, name, typeName, true, defaults, comment, children);
  }

  /** This field and all inside it, depth first. */
  public Stream<LakeField> all() {
    return Stream.concat(Stream.of(this), children.stream().flatMap(LakeField::all));
  }

  /** What decides how rows read, without comments. */
  public List<Object> shape() {
    return List.of(id, name, typeName, nullable, children.stream().map(LakeField::shape).toList());
  }

  public boolean hasDefault() {
    return defaults.value() != null && !defaults.value().equals("NULL");
  }

  /** SQL for the value in a new row that has none. */
  public String defaultSql() {
    if (!hasDefault()) {
      return cast("NULL");
    }
    String value = requireNonNull(defaults.value());
    return cast("expression".equals(defaults.kind()) ? enclose(value) : literal(value));
  }

  public String cast(String value) {
    return "CAST(%s AS %s)".formatted(value, DuckDbSql.type(type()));
  }

  public static void requireFreeName(String column) {
    if (fold(column).startsWith("_ducklake_")) {
      throw new LoadException(
          ErrorCode.COLUMN_MISMATCH,
          "column %s has a name that DuckLake keeps for itself; rename it with --select"
              .formatted(Texts.quote(column)));
    }
  }
}
