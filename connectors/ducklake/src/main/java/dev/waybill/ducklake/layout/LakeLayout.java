package dev.waybill.ducklake.layout;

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
import dev.waybill.ducklake.metadata.SystemFields;
import dev.waybill.files.table.TableField;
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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes a table's Parquet files, with the field ids and statistics that a lake needs.
 *
 * @param options what the user asked for, which goes before the lake's own settings
 * @param codec the lake's setting
 * @param fileSize the lake's setting, if it has one
 * @param hasFolders whether each partition has a folder
 */
public record LakeLayout(
    LakeTable table,
    OutputOptions options,
    String codec,
    @Nullable String fileSize,
    boolean hasFolders)
    implements FileLayout {
  private static final List<TableField> DELETE_FILE_FIELDS =
      List.of(
          new TableField(
              Column.of("file_path", DataType.VARCHAR), 2147483646L, null, null, List.of()),
          new TableField(Column.of("pos", DataType.BIGINT), 2147483645L, null, null, List.of()),
          SystemFields.ADDED);

  public static LakeLayout of(LakeTable table, LakeMetadata metadata, OutputOptions options) {
    return new LakeLayout(
        table,
        options,
        requireNonNullElse(metadata.setting("parquet_compression", table), "snappy"),
        metadata.setting("target_file_size", table),
        !"false".equals(metadata.setting("hive_file_pattern", table)));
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
  public List<StagedFile> writeWithRowIds(String query, Path path, DuckDb connection) {
    return write(query, table.fileFieldsWithRowId(), path, connection);
  }

  /** Writes rows of several snapshots, from a query that also has the one that added each. */
  public List<StagedFile> writeVersions(String query, Path path, DuckDb connection) {
    return write(query, versionFields(), path, connection);
  }

  /** The same as one file, of rows that are known to be of one partition. */
  public StagedFile writeVersions(
      String query, List<@Nullable String> partition, Path path, DuckDb connection) {
    List<TableField> fields = versionFields();
    WrittenFile file =
        writer(connection)
            .writeOne(guarded(query, fields), ParquetLayout.of(fields, List.of()), path);
    return StagedFile.of(
        new WrittenFile(
            file.file(), file.rows(), file.bytes(), file.footerBytes(), file.stats(), partition));
  }

  private List<TableField> versionFields() {
    return Stream.concat(table.fileFieldsWithRowId().stream(), Stream.of(SystemFields.ADDED))
        .toList();
  }

  private List<StagedFile> write(
      String query, List<TableField> fields, Path path, DuckDb connection) {
    table.requireComputablePartitions();
    List<String> keys =
        table.partitioning().keys().stream()
            .map(key -> PartitionKeys.sql(key, table.fields(), connection))
            .toList();
    return writer(connection)
        .write(guarded(query, fields), ParquetLayout.of(fields, keys), path)
        .stream()
        .map(StagedFile::of)
        .toList();
  }

  /**
   * Writes the positions of a data file's deleted rows, which a query has as {@code pos}.
   *
   * @param spansSnapshots whether the query also has the {@code snapshot} that deleted each
   */
  public StagedFile writeDeletes(
      String dataFile, String positions, boolean spansSnapshots, Path path, DuckDb connection) {
    List<TableField> fields = DELETE_FILE_FIELDS.subList(0, spansSnapshots ? 3 : 2);
    return StagedFile.of(
        writer(connection)
            .writeOne(
                "SELECT %s AS file_path, pos%s FROM (%s) ORDER BY pos"
                    .formatted(
                        literal(dataFile),
                        spansSnapshots
                            ? ", CAST(snapshot AS BIGINT) AS " + SystemFields.ADDED.name()
                            : "",
                        positions),
                ParquetLayout.of(fields, List.of()),
                path));
  }

  private ParquetWriter writer(DuckDb connection) {
    return new ParquetWriter(
        ParquetOptions.of(options, codec, fileSize), table.folder(), connection);
  }

  /** About the bytes that a file should have. */
  public long targetSize() {
    return requireNonNull(ParquetOptions.of(options, codec, fileSize).fileSize());
  }

  private String guarded(String query, List<TableField> fields) {
    return fields.stream()
        .map(field -> guarded(field) + " AS " + identifier(field.name()))
        .collect(joining(", ", "SELECT ", " FROM " + enclose(query)));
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

  @Override
  public String relativePath(StagedFile file, String name) {
    return folders(file.partition()) + name;
  }

  /** Those of a partition, below the table's. */
  public String folders(List<@Nullable String> partition) {
    return hasFolders ? PartitionKeys.folders(table, partition) : "";
  }

  @Override
  public String digest() {
    return LayoutDigest.of(table);
  }
}
