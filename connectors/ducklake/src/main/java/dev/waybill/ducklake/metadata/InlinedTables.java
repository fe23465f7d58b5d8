package dev.waybill.ducklake.metadata;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.ducklake.catalog.CatalogBatch;
import dev.waybill.ducklake.catalog.CatalogDialect;
import dev.waybill.ducklake.catalog.CatalogTransaction;
import dev.waybill.files.table.InlinedRows;
import dev.waybill.files.table.StoredField;
import dev.waybill.files.table.TableField;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The catalog's own tables in which one table of the lake has rows: one for each set of columns.
 */
public final class InlinedTables {
  private static final AtomicLong COPIES = new AtomicLong();

  private final CatalogTransaction catalog;
  private final String prefix;
  private final long table;

  /** The schema version of each, by its name, oldest first. */
  private final Map<String, Long> versions = new LinkedHashMap<>();

  public InlinedTables(CatalogTransaction catalog, LakeMetadata metadata, long table) {
    this.catalog = catalog;
    this.table = table;
    prefix = metadata.isVersionOneZero() ? "" : "_ducklake_";
    catalog.forEach(
        row -> versions.put(row.getString(1), row.getLong(2)),
        "SELECT table_name, schema_version FROM ducklake_inlined_data_tables WHERE table_id = ? ORDER BY schema_version",
        table);
  }

  /** The table of the deleted positions of a table's files. It may not exist. */
  public static String ofDeletes(long table) {
    return "ducklake_inlined_delete_" + table;
  }

  /** Whether the catalog can have a table with these columns, beside its own three. */
  public static boolean canHold(List<LakeField> fields, LakeMetadata metadata) {
    return !metadata.isVersionOneZero()
        || Stream.of("row_id", "begin_snapshot", "end_snapshot")
            .allMatch(name -> LakeField.find(fields, name) == null);
  }

  public List<String> names() {
    return List.copyOf(versions.keySet());
  }

  /** SQL on one of them, with its own three columns named as this version of DuckLake has them. */
  public String spell(String sql) {
    return sql.replaceAll("\\b(row_id|begin_snapshot|end_snapshot)\\b", prefix + "$0");
  }

  public long count(String name, String condition) {
    return catalog
        .select(
            "SELECT count(*) FROM %s WHERE %s"
                .formatted(CatalogDialect.name(name), spell(condition)),
            row -> row.getLong(1))
        .get(0);
  }

  /** The snapshot since which the table had the columns of one of them. */
  public long since(String name) {
    return catalog.number(
        "SELECT coalesce(max(begin_snapshot), (SELECT min(begin_snapshot) FROM ducklake_table WHERE table_id = ?)) FROM ducklake_schema_versions WHERE table_id = ? AND schema_version <= ?",
        table,
        table,
        versions.get(name));
  }

  /** Copies the rows of a snapshot to the embedded DuckDB. */
  public List<InlinedRows> rowsAt(long snapshot) {
    return rows(CatalogTransaction.visibleAt(snapshot));
  }

  /** Copies the rows that meet a condition, each with its {@link SystemFields}. */
  public List<InlinedRows> rows(String condition) {
    List<InlinedRows> all = new ArrayList<>();
    for (String name : names()) {
      long rows = count(name, condition);
      if (rows > 0) {
        List<LakeField> fields = LakeField.ofTable(catalog, since(name), table);
        List<Column> columns = new ArrayList<>(fields.stream().map(LakeField::column).toList());
        Stream.of("begin_snapshot", "end_snapshot", "row_id")
            .forEach(own -> columns.add(Column.of(spell(own), DataType.BIGINT)));
        String copy = "memory.main.waybill_inlined_" + COPIES.incrementAndGet();
        catalog.copyTo(copy, name, columns, spell(condition));
        List<StoredField> stored =
            Stream.concat(
                    fields.stream().map(field -> field.inFiles(null)),
                    Stream.of(SystemFields.ADDED, SystemFields.REMOVED, TableField.ROW_ID))
                .map(StoredField::of)
                .toList();
        all.add(new InlinedRows(name, copy, stored, rows));
      }
    }
    return all;
  }

  /** The one that has the table's present columns; null if there is none yet. */
  public @Nullable String current() {
    long latest = latestVersion();
    return names().stream()
        .filter(name -> requireNonNull(versions.get(name)) >= latest)
        .reduce((older, newer) -> newer)
        .orElse(null);
  }

  /** The schema version in which the table's definition last changed. */
  public long latestVersion() {
    return catalog.number(
        "SELECT coalesce(max(schema_version), 0) FROM ducklake_schema_versions WHERE table_id = ?",
        table);
  }

  /** Makes and lists the one of a schema version, and returns its name. */
  public String create(long version, List<LakeField> fields, CatalogBatch rows) {
    String name = "ducklake_inlined_data_" + table + "_" + version;
    catalog.createTable(
        name,
        fields.stream()
            .map(
                field ->
                    CatalogDialect.name(field.name())
                        + " "
                        + catalog.dialect().columnType(field.type()))
            .collect(
                joining(
                    ", ",
                    spell("row_id BIGINT, begin_snapshot BIGINT, end_snapshot BIGINT, "),
                    "")));
    rows.insert("inlined_data_tables", table, name, version);
    return name;
  }
}
