package dev.waybill.ducklake.register;

import static dev.waybill.api.Texts.quote;
import static dev.waybill.api.type.UniqueNames.fold;
import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.Texts;
import dev.waybill.api.concurrent.Threads;
import dev.waybill.api.options.FileOptions;
import dev.waybill.api.source.FileSet;
import dev.waybill.api.source.Source;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.ducklake.catalog.CatalogTransaction;
import dev.waybill.ducklake.commit.NewFile;
import dev.waybill.ducklake.metadata.LakeField;
import dev.waybill.ducklake.metadata.LakeStore;
import dev.waybill.ducklake.metadata.LakeTable;
import dev.waybill.ducklake.metadata.LakeTypes;
import dev.waybill.ducklake.metadata.NameMapping;
import dev.waybill.files.format.parquet.DurationColumn;
import dev.waybill.files.format.parquet.PageChecksums;
import dev.waybill.files.format.parquet.ParquetFile;
import dev.waybill.files.io.FilePaths;
import dev.waybill.files.source.FileSource;
import dev.waybill.files.table.DataFile;
import dev.waybill.files.table.StoredField;
import dev.waybill.files.table.TableField;
import dev.waybill.files.table.TableStore;
import dev.waybill.files.write.ColumnStats;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;

/** Makes existing Parquet files part of a table, from their footers and checksums. */
public final class FileRegistration {
  private static final int FILES_AT_ONCE = 16;

  private final List<String> paths;
  private final List<Path> footers;
  private final List<List<StoredField>> layouts;
  private final DuckDb duckDb;

  /** By the id of each field, what it was in the table that listed the files; empty if none did. */
  private final Map<Long, TableField> origins;

  private final Map<String, DataFile> listed = new HashMap<>();

  public FileRegistration(List<String> locations, LakeStore store, LoadContext context) {
    for (String location : locations) {
      if (FilePaths.isRemote(location)) {
        store.io().adopt(location);
      }
    }
    try (Source source =
        FileSource.open(
            locations.stream().map(Location::of).toList(), FileOptions.DEFAULT, false, context)) {
      paths =
          ((FileSet) source.tables().get(0))
              .versions().keySet().stream()
                  // The name of an object on another endpoint than the usual one ends in a mark of
                  // that.
                  .map(name -> FilePaths.real(name.replaceFirst("#[0-9a-f-]{36}$", "")))
                  .distinct()
                  .sorted()
                  .toList();
    }
    origins = Map.of();
    duckDb = DuckDb.of(context);
    footers = localFooters(paths, store, context);
    layouts = StoredField.read(footers, paths, duckDb);
    requireSound(store);
  }

  /** Of another table's files, whose columns are found as that table finds them. */
  public FileRegistration(
      List<DataFile> files, Map<Long, TableField> origins, TableStore store, LoadContext context) {
    this.origins = origins;
    for (DataFile file : files) {
      if (listed.put(FilePaths.real(file.path()), file) != null) {
        throw FileColumnMapper.mismatch(
            file.path(), "is in its table twice, and can be in a lake only once");
      }
    }
    paths = files.stream().map(file -> FilePaths.real(file.path())).toList();
    duckDb = DuckDb.of(context);
    footers = localFooters(paths, store, context);
    layouts = StoredField.read(footers, paths, duckDb);
    requireSound(store);
  }

  /** Refuses a file that the lake's readers would take for other values than it was given. */
  private void requireSound(TableStore store) {
    for (int i = 0; i < paths.size(); i++) {
      requireDistinctNames(paths.get(i), layouts.get(i));
    }
    if (origins.isEmpty()) {
      refuseDurations();
    }
    Threads.forEach(
        "checksum",
        paths,
        FILES_AT_ONCE,
        path -> PageChecksums.verify(List.of(store.file(path)), duckDb.context()));
  }

  private void requireDistinctNames(String path, List<StoredField> siblings) {
    for (StoredField stored : siblings) {
      boolean byName = origins.isEmpty() || stored.id() == null;
      if (byName && siblings.size() > 1 && stored.name().startsWith(stored.spelling() + "_")) {
        throw FileColumnMapper.mismatch(
            path, "has the name %s twice, in some letter case".formatted(quote(stored.spelling())));
      }
      requireDistinctNames(path, stored.children());
    }
  }

  private void refuseDurations() {
    List<DurationColumn> found = DurationColumn.find(footers, duckDb);
    if (!found.isEmpty()) {
      throw FileColumnMapper.mismatch(
          paths.get(footers.indexOf(Path.of(found.get(0).file()))),
          "stores column %s as numbers whose meaning, such as a duration's unit, the lake would lose"
              .formatted(quote(found.get(0).column())));
    }
  }

  private static List<Path> localFooters(
      List<String> paths, TableStore store, LoadContext context) {
    return ParquetFile.localFooters(paths.size(), index -> store.file(paths.get(index)), context);
  }

  /** The columns of the first file, and those of the {@code name=value} folders that all are in. */
  public List<LakeField> fields() {
    List<Column> columns = new ArrayList<>();
    layouts
        .get(0)
        .forEach(stored -> columns.add(Column.of(stored.name(), LakeTypes.known(stored.type()))));
    List<Map<String, Optional<String>>> folders =
        paths.stream().map(NameMapping::folderValues).toList();
    for (String name : folders.get(0).keySet()) {
      if (folders.stream().allMatch(each -> each.containsKey(name))
          && columns.stream().noneMatch(column -> fold(column.name()).equals(fold(name)))) {
        Predicate<String> all =
            pattern ->
                folders.stream()
                    .flatMap(each -> requireNonNull(each.get(name)).stream())
                    .allMatch(value -> value.matches(pattern));
        columns.add(
            Column.of(
                name,
                all.test("0|-?[1-9]\\d{0,17}")
                    ? DataType.BIGINT
                    : all.test("\\d{4}-\\d\\d-\\d\\d") ? DataType.DATE : DataType.VARCHAR));
      }
    }
    columns.forEach(column -> LakeField.requireFreeName(column.name()));
    AtomicLong lastId = new AtomicLong();
    return columns.stream().map(column -> LakeField.of(column, lastId)).toList();
  }

  /** The files that have rows. */
  public List<NewFile> files(LakeTable table) {
    if (table.partitioning().hasBuckets()) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "table %s is partitioned into buckets, and readers would skip a file that is in none; copy the files with waybill load"
              .formatted(table.name()));
    }
    List<List<NameMapping>> mappings = new ArrayList<>();
    FileColumnMapper mapper = new FileColumnMapper(table, origins, listed, duckDb);
    List<List<FileColumnMapper.Leaf>> leaves = new ArrayList<>();
    List<Map<Long, ColumnStats>> stats = new ArrayList<>();
    Map<Path, Integer> indexes = new HashMap<>();
    for (int i = 0; i < paths.size(); i++) {
      indexes.put(footers.get(i), i);
      leaves.add(new ArrayList<>());
      stats.add(new TreeMap<>());
      mappings.add(mapper.map(paths.get(i), layouts.get(i), leaves.get(i), stats.get(i)));
    }
    String list = DuckDbSql.fileList(footers);
    duckDb.forEach(
        "SELECT file_name, column_id, total_compressed_size, num_values, stats_null_count, stats_min_value, stats_max_value FROM parquet_metadata(%s) WHERE row_group_num_rows > 0"
            .formatted(list),
        row -> {
          int index = requireNonNull(indexes.get(Path.of(row.getString(1))));
          FileColumnMapper.Leaf leaf = leaves.get(index).get(row.getInt(2));
          if (leaf.field() != null) {
            DataType type = leaf.field().type();
            ColumnStats group =
                ColumnStats.of(
                    type,
                    row.getLong(3),
                    row.getLong(4),
                    CatalogTransaction.optionalLong(row, 5),
                    leaf.bound(row.getString(6)),
                    leaf.bound(row.getString(7)),
                    null);
            stats
                .get(index)
                .merge(leaf.field().id(), group, (left, right) -> left.plus(right, type));
          }
        });
    Map<Integer, NewFile> files = new TreeMap<>();
    duckDb.forEach(
        "SELECT file_name, num_rows, file_size_bytes, footer_size FROM parquet_file_metadata(%s) WHERE num_rows > 0"
            .formatted(list),
        row -> {
          int index = requireNonNull(indexes.get(Path.of(row.getString(1))));
          long rows = row.getLong(2);
          DataFile stated = listed.get(paths.get(index));
          if (stated != null && stated.rows() != null && stated.rows() != rows) {
            throw new LoadException(
                ErrorCode.COUNT_MISMATCH,
                "%s has %s, and its table says %s; put it back from a backup"
                    .formatted(
                        Texts.printable(stated.path()), Texts.count(rows, "row"), stated.rows()));
          }
          for (NameMapping name : mappings.get(index)) {
            if (name.fromPath()) {
              stats
                  .get(index)
                  .computeIfPresent(
                      name.target(),
                      (id, one) ->
                          new ColumnStats(
                              0L,
                              one.hasNoValues() ? 0 : rows,
                              one.hasNoValues() ? rows : 0,
                              one.min(),
                              one.max(),
                              null));
            }
          }
          // A table that lists its files has kept its own rules.
          if (stated == null) {
            requireNoNulls(paths.get(index), table, stats.get(index));
          }
          files.put(
              index,
              new NewFile(
                  paths.get(index),
                  rows,
                  row.getLong(3),
                  row.getLong(4),
                  stats.get(index),
                  List.of(),
                  mappings.get(index)));
        });
    return List.copyOf(files.values());
  }

  private static void requireNoNulls(String path, LakeTable table, Map<Long, ColumnStats> stats) {
    for (LakeField field : table.fields()) {
      ColumnStats stated = stats.get(field.id());
      if (!field.nullable()
          && (stated == null
              ? field.defaults().initial() == null
              : !Objects.equals(stated.nulls(), 0L))) {
        throw FileColumnMapper.mismatch(
            path,
            "may have NULLs in column %s, which table %s does not allow"
                .formatted(quote(field.name()), table.name()));
      }
    }
  }
}
