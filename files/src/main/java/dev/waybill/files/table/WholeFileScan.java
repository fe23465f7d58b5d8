package dev.waybill.files.table;

import dev.waybill.api.LoadException;
import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.concurrent.Threads;
import dev.waybill.api.source.ReadAccount;
import dev.waybill.files.format.InputFile;
import dev.waybill.files.format.parquet.PageChecksums;
import dev.waybill.files.format.parquet.ParquetFormat;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.SqlScan;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads a table's files in one query. Any that are remote are copied first. */
final class WholeFileScan extends FileScan implements SqlScan {
  /**
   * For each file, DuckDB spends time on the lists that have an entry for all files of its branch.
   */
  private static final int FILES_IN_A_BRANCH = 256;

  /** What files must share for DuckDB to read them as one. */
  private record Group(
      List<StoredField> layout,
      SparkCalendar calendar,
      Set<String> constants,
      Map<String, TableField> mappedFields,
      DataFile.@Nullable Cutoff cutoff,
      boolean hasDeletes) {}

  private List<InputFile> inputs = List.of();
  private Map<Group, List<Integer>> groups = Map.of();

  WholeFileScan(ParquetTable table, TableStore store, DuckDb duckDb) {
    super(table, store, duckDb);
  }

  @Override
  public OptionalLong rowCount() {
    return table.files().stream().allMatch(file -> file.liveRows().isPresent())
        ? OptionalLong.of(
            table.files().stream().mapToLong(file -> file.liveRows().orElseThrow()).sum()
                + table.inlined().stream().mapToLong(InlinedRows::rows).sum())
        : OptionalLong.empty();
  }

  @Override
  public String open(DuckDb connection, ReadAccount account, Closer closer) {
    return rows(connection, closer);
  }

  String rows(DuckDb connection, Closer closer) {
    List<DataFile> files = table.files();
    inputs = files.stream().map(file -> store.file(file.path())).toList();
    Threads.forEach("download", inputs, connection.context().jobs(), InputFile::local);
    List<Path> locals = inputs.stream().map(InputFile::local).toList();
    List<List<StoredField>> layouts;
    List<SparkCalendar> calendars;
    // A failure would end the transaction that the connection may be in.
    try (DuckDb own = connection.duplicate()) {
      layouts = StoredField.read(locals, fileNames(), own);
      calendars = table.calendars(locals, own);
    }
    PageChecksums.verify(locals, fileNames(), connection.context());
    groups = new LinkedHashMap<>();
    for (int i = 0; i < files.size(); i++) {
      DataFile file = files.get(i);
      groups
          .computeIfAbsent(
              new Group(
                  layouts.get(i),
                  calendars.get(i),
                  file.constants().keySet(),
                  file.mappedFields(),
                  file.cutoff(),
                  file.deletedPositions() != null),
              group -> new ArrayList<>())
          .add(i);
    }
    TableRows rows = new TableRows(table, store, connection, closer);
    List<String> branches = new ArrayList<>();
    groups.forEach(
        (group, all) -> {
          for (int from = 0; from < all.size(); from += FILES_IN_A_BRANCH) {
            List<Integer> some = all.subList(from, Math.min(all.size(), from + FILES_IN_A_BRANCH));
            List<Path> paths = some.stream().map(locals::get).toList();
            branches.add(rows.branch(some, paths, group.layout(), group.calendar(), 0));
          }
        });
    branches.addAll(rows.inlined());
    return rows.union(branches);
  }

  @Override
  public OptionalLong rowBytes() {
    return groups.entrySet().stream()
        .mapToLong(
            group ->
                rowBytes(
                    group.getValue().stream().map(inputs::get).toList(),
                    group.getKey().layout(),
                    duckDb))
        .max();
  }

  @Override
  public void diagnose(LoadException failure) {
    ParquetFormat.diagnose(inputs, failure, duckDb);
  }
}
