package dev.waybill.ducklake.write;

import static dev.waybill.api.Texts.quote;
import static dev.waybill.sql.DuckDbSql.enclose;
import static dev.waybill.sql.DuckDbSql.identifier;
import static dev.waybill.sql.DuckDbSql.literal;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.options.OutputOptions;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.ducklake.commit.FilePlacement;
import dev.waybill.ducklake.commit.NewFile;
import dev.waybill.ducklake.metadata.LakeField;
import dev.waybill.ducklake.metadata.LakeMetadata;
import dev.waybill.ducklake.metadata.LakeTable;
import dev.waybill.ducklake.metadata.LakeTypes;
import dev.waybill.ducklake.metadata.Partitioning;
import dev.waybill.ducklake.metadata.TableFiles;
import dev.waybill.files.disk.FolderNames;
import dev.waybill.files.table.TableField;
import dev.waybill.files.write.ColumnStats;
import dev.waybill.files.write.ParquetLayout;
import dev.waybill.files.write.ParquetOptions;
import dev.waybill.files.write.ParquetWriter;
import dev.waybill.files.write.WrittenFile;
import dev.waybill.sql.DuckDb;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Has DuckDB write a table's Parquet files, with the field ids and statistics that a lake needs.
 */
public final class LakeFileWriter {
  private final LakeTable table;
  private final ParquetWriter files;
  private final FilePlacement pending;
  private final List<Partitioning.Key> keys;
  private final List<Path> staged = new ArrayList<>();

  /**
   * @param options what the user asked for, which goes before the lake's own settings
   */
  public LakeFileWriter(
      LakeTable table,
      LakeMetadata metadata,
      OutputOptions options,
      FilePlacement pending,
      DuckDb duckDb) {
    this(table, Format.of(table, metadata, options), pending, duckDb);
  }

  /** The user's options, and the lake's own settings for a table. */
  record Format(OutputOptions options, String codec, @Nullable String fileSize)
      implements Serializable {
    static Format of(LakeTable table, LakeMetadata metadata, OutputOptions options) {
      return new Format(
          options,
          requireNonNullElse(metadata.setting("parquet_compression", table), "snappy"),
          metadata.setting("target_file_size", table));
    }
  }

  public LakeFileWriter(LakeTable table, Format format, FilePlacement pending, DuckDb duckDb) {
    this.table = table;
    this.pending = pending;
    keys =
        table.partitioning().isWritable(table.fields()) ? table.partitioning().keys() : List.of();
    files =
        new ParquetWriter(
            ParquetOptions.of(format.options(), format.codec(), format.fileSize()),
            table.folder(),
            duckDb);
  }

  static boolean isPartitioned(LakeTable table) {
    return !keyLabels(table).isEmpty();
  }

  /** What the folders of its partitions call the keys. */
  private static List<String> keyLabels(LakeTable table) {
    List<Partitioning.Key> keys =
        table.partitioning().isWritable(table.fields()) ? table.partitioning().keys() : List.of();
    return keys.stream().map(key -> key.label(table.fields())).toList();
  }

  private LakeFileWriter(LakeFileWriter other) {
    table = other.table;
    files = other.files;
    pending = other.pending;
    keys = other.keys;
  }

  /** The same writer, with no files yet. */
  LakeFileWriter another() {
    return new LakeFileWriter(this);
  }

  FilePlacement pending() {
    return pending;
  }

  /**
   * Takes a file that an earlier writer made, and leaves it where it is in case the commit fails.
   *
   * @param file with the folders of its partition as its path
   */
  NewFile adopt(Path kept, NewFile file) throws IOException {
    Path link = pending.newName();
    try {
      Files.createLink(link, kept);
    } catch (IOException | UnsupportedOperationException e) {
      Files.copy(kept, link);
    }
    staged.add(link);
    return file.at(pending.place(link, table.folder() + file.path(), ""));
  }

  /** The data files written so far, where they wait. */
  List<Path> staged() {
    return staged;
  }

  /**
   * Writes a query that has the table's columns by their names.
   *
   * @param keepsRowIds whether it also has {@link TableField#ROW_ID}, as updated rows do
   */
  public List<NewFile> write(String query, boolean keepsRowIds) {
    StringJoiner select = new StringJoiner(", ");
    List<TableField> columns = new ArrayList<>();
    for (LakeField field : table.fields()) {
      select.add(guarded(field) + " AS " + identifier(field.name()));
      columns.add(field.inFiles(null));
    }
    if (keepsRowIds) {
      select.add(TableField.ROW_ID.name());
      columns.add(TableField.ROW_ID);
    }
    return files
        .write(
            "SELECT %s FROM %s".formatted(select, enclose(query)),
            ParquetLayout.of(
                columns,
                keys.stream().map(key -> requireNonNull(key.sql(table.fields()))).toList()),
            pending.newName())
        .stream()
        .map(this::dataFile)
        .toList();
  }

  /** Writes the positions, which a query has as {@code pos}, of a file's deleted rows. */
  NewFile writeDeletes(TableFiles.FileEntry file, String positions) {
    WrittenFile written =
        files.writeOne(
            "SELECT %s AS file_path, pos FROM (%s) ORDER BY pos"
                .formatted(literal(file.path()), positions),
            ParquetLayout.of(
                List.of(
                    plain(2147483646, "file_path", DataType.VARCHAR),
                    plain(2147483645, "pos", DataType.BIGINT)),
                List.of()),
            pending.newName());
    return placed(written, table.folder(), "-delete");
  }

  /** Rows that come from the table itself have passed no rule of the load. */
  private String guarded(LakeField field) {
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
                        .formatted(quote(field.name()), table.name())));
  }

  private static TableField plain(long id, String name, DataType type) {
    return new TableField(Column.of(name, type), id, null, null, List.of());
  }

  private NewFile dataFile(WrittenFile written) {
    staged.add(written.file());
    String folders = FolderNames.ofPartition(keyLabels(table), written.partition());
    return placed(written, table.folder() + folders, "");
  }

  private NewFile placed(WrittenFile written, String folder, String suffix) {
    Map<Long, ColumnStats> stats = new TreeMap<>(written.stats());
    stats.remove(TableField.ROW_ID.id());
    return new NewFile(
        pending.place(written.file(), folder, suffix),
        written.rows(),
        written.bytes(),
        written.footerBytes(),
        stats,
        written.partition(),
        List.of());
  }
}
