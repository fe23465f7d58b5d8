package dev.waybill.ducklake.write;

import static dev.waybill.sql.DuckDbSql.enclose;
import static dev.waybill.sql.DuckDbSql.identifier;
import static dev.waybill.sql.DuckDbSql.literal;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.Texts;
import dev.waybill.api.options.OutputOptions;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.ducklake.metadata.LakeMetadata;
import dev.waybill.ducklake.metadata.LakeTable;
import dev.waybill.ducklake.metadata.LakeTypes;
import dev.waybill.files.disk.FolderNames;
import dev.waybill.files.table.TableField;
import dev.waybill.files.write.ColumnStats;
import dev.waybill.files.write.ParquetLayout;
import dev.waybill.files.write.ParquetOptions;
import dev.waybill.files.write.ParquetWriter;
import dev.waybill.files.write.WrittenFile;
import dev.waybill.kit.file.table.FileLayout;
import dev.waybill.kit.file.table.StagedFile;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.RowRule;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Writes a table's Parquet files, with the field ids and statistics that a lake needs.
 *
 * @param options what the user asked for, which goes before the lake's own settings
 * @param codec the lake's setting
 * @param fileSize the lake's setting, if it has one
 */
record LakeLayout(LakeTable table, OutputOptions options, String codec, @Nullable String fileSize)
    implements FileLayout {
  private static final List<TableField> DELETE_FILE_FIELDS =
      List.of(
          new TableField(
              Column.of("file_path", DataType.VARCHAR), 2147483646L, null, null, List.of()),
          new TableField(Column.of("pos", DataType.BIGINT), 2147483645L, null, null, List.of()));

  static LakeLayout of(LakeTable table, LakeMetadata metadata, OutputOptions options) {
    return new LakeLayout(
        table,
        options,
        requireNonNullElse(metadata.setting("parquet_compression", table), "snappy"),
        metadata.setting("target_file_size", table));
  }

  @Override
  public List<Column> columns() {
    return table.columns();
  }

  @Override
  public String defaultValue(Column column) {
    return table.field(column.name()).defaultSql();
  }

  @Override
  public List<RowRule> rules(Column column) {
    String held = LakeTypes.heldByParquet(identifier(column.name()), column.type());
    return held == null
        ? List.of()
        : List.of(
            new RowRule(
                column.name(),
                held,
                "would change in Parquet's form of %s; load into a new table, which holds it exactly"
                    .formatted(column.type())));
  }

  @Override
  public List<StagedFile> write(String query, Path path, DuckDb connection) {
    return write(query, table.fileFields(), path, connection);
  }

  /** Writes new versions of rows, from a query that also has their {@link TableField#ROW_ID}. */
  List<StagedFile> writeWithRowIds(String query, Path path, DuckDb connection) {
    return write(query, table.fileFieldsWithRowId(), path, connection);
  }

  private List<StagedFile> write(
      String query, List<TableField> fields, Path path, DuckDb connection) {
    String select =
        fields.stream()
            .map(field -> guarded(field) + " AS " + identifier(field.name()))
            .collect(joining(", "));
    List<String> keys =
        table.writtenKeys().stream().map(key -> requireNonNull(key.sql(table.fields()))).toList();
    return writer(connection)
        .write(
            "SELECT %s FROM %s".formatted(select, enclose(query)),
            ParquetLayout.of(fields, keys),
            path)
        .stream()
        .map(LakeLayout::staged)
        .toList();
  }

  /** Writes the positions, which a query has as {@code pos}, of a data file's deleted rows. */
  StagedFile writeDeletes(String dataFile, String positions, Path path, DuckDb connection) {
    return staged(
        writer(connection)
            .writeOne(
                "SELECT %s AS file_path, pos FROM (%s) ORDER BY pos"
                    .formatted(literal(dataFile), positions),
                ParquetLayout.of(DELETE_FILE_FIELDS, List.of()),
                path));
  }

  private ParquetWriter writer(DuckDb connection) {
    return new ParquetWriter(
        ParquetOptions.of(options, codec, fileSize), table.folder(), connection);
  }

  /** Rows that come from the table itself have passed no rule of the load. */
  private String guarded(TableField field) {
    String name = identifier(field.name());
    String held = LakeTypes.heldByParquet(name, field.type());
    return held == null
        ? name
        : "CASE WHEN %s THEN %s ELSE error(%s) END"
            .formatted(
                held,
                name,
                literal(
                    "column %s of table %s has a value that Parquet would change; load the table anew under another name"
                        .formatted(Texts.quote(field.name()), table.name())));
  }

  private static StagedFile staged(WrittenFile file) {
    Map<Long, ColumnStats> stats = new TreeMap<>(file.stats());
    stats.remove(TableField.ROW_ID.id());
    return new StagedFile(
        file.file().toString(),
        false,
        file.rows(),
        file.bytes(),
        file.footerBytes(),
        stats,
        file.partition());
  }

  @Override
  public String relativePath(StagedFile file, String name) {
    List<String> labels =
        table.writtenKeys().stream().map(key -> key.label(table.fields())).toList();
    return FolderNames.ofPartition(labels, file.partition()) + name;
  }

  @Override
  public String digest() {
    return LayoutDigest.of(table);
  }
}
