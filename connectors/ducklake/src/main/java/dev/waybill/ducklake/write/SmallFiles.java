package dev.waybill.ducklake.write;

import static java.util.stream.Collectors.groupingBy;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.options.OutputOptions;
import dev.waybill.ducklake.commit.LakeCommit;
import dev.waybill.ducklake.commit.LakeTableChange;
import dev.waybill.ducklake.commit.NewFile;
import dev.waybill.ducklake.commit.PendingFiles;
import dev.waybill.ducklake.metadata.LakeMetadata;
import dev.waybill.ducklake.metadata.LakeTable;
import dev.waybill.ducklake.metadata.OpenLake;
import dev.waybill.ducklake.metadata.TableManifest;
import dev.waybill.ducklake.read.TableListing;
import dev.waybill.files.table.LocatedRows;
import dev.waybill.kit.file.table.StagedFile;
import dev.waybill.sql.DuckDb;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Joins the small files that many commits leave in a table. The rows keep their ids. */
final class SmallFiles {
  /** In one partition. */
  private static final int MOST = 32;

  private static final long SMALL_BYTES = 32 << 20;

  private SmallFiles() {}

  /** Makes a snapshot for it, if one of the tables has too many. */
  static void join(OpenLake planned, List<TableName> tables, OutputOptions options) {
    record Found(LakeMetadata latest, List<TableManifest> crowded) {}
    Found found =
        planned
            .address()
            .read(
                catalog -> {
                  LakeMetadata latest =
                      LakeMetadata.read(catalog, planned.address(), null, planned.context());
                  return new Found(
                      latest,
                      tables.stream()
                          .flatMap(name -> Stream.ofNullable(latest.table(name)))
                          .map(table -> toJoin(TableManifest.read(catalog, latest, table)))
                          .filter(small -> !small.files().isEmpty())
                          .toList());
                });
    if (!found.crowded().isEmpty()) {
      OpenLake lake =
          new OpenLake(
              planned.address(),
              planned.store(),
              found.latest(),
              planned.options(),
              planned.context());
      LakeCommit.run(
          lake,
          commit -> {
            commit.letPass();
            found
                .crowded()
                .forEach(small -> commit.add(rewrite(small, lake, options, commit.files())));
          });
    }
  }

  private static TableManifest toJoin(TableManifest table) {
    List<TableManifest.FileEntry> chosen = new ArrayList<>();
    table.files().stream()
        .filter(file -> file.bytes() < SMALL_BYTES && file.mapping() == null)
        .collect(groupingBy(file -> file.path().substring(0, file.path().lastIndexOf('/') + 1)))
        .values()
        .stream()
        .filter(partition -> partition.size() > MOST)
        .forEach(partition -> chosen.addAll(withoutLargest(partition)));
    return new TableManifest(table.table(), table.snapshot(), chosen, table.mappings(), List.of());
  }

  /**
   * A file stays until the smaller ones are as large together, so that a row is rarely written
   * again.
   */
  private static List<TableManifest.FileEntry> withoutLargest(List<TableManifest.FileEntry> files) {
    List<TableManifest.FileEntry> sorted =
        files.stream().sorted(Comparator.comparingLong(TableManifest.FileEntry::bytes)).toList();
    long smaller = sorted.stream().mapToLong(TableManifest.FileEntry::bytes).sum();
    int count = sorted.size();
    while (count > MOST / 2 && 2 * sorted.get(count - 1).bytes() > smaller) {
      smaller -= sorted.get(--count).bytes();
    }
    return sorted.subList(0, count);
  }

  private static LakeTableChange rewrite(
      TableManifest small, OpenLake lake, OutputOptions options, PendingFiles pending) {
    LakeTable table = small.table();
    LakeTableChange change = new LakeTableChange(table, table);
    change.requireUnchangedRows();
    small.files().forEach(file -> change.removeFile(file.id()));
    LakeLayout layout = LakeLayout.of(table, lake.metadata(), options);
    try (Closer closer = new Closer()) {
      DuckDb duckDb = closer.add(DuckDb.of(lake.context()).duplicate());
      String rows = LocatedRows.open(TableListing.withRowIds(small), lake.store(), duckDb, closer);
      for (StagedFile file : layout.writeWithRowIds(rows, pending.newPath(), duckDb)) {
        change.addFile(pending.addDataFile(file, table.folder(), layout));
      }
    }
    long before = small.latestRows();
    long after = change.added().stream().mapToLong(NewFile::rows).sum();
    if (before != after) {
      throw new LoadException(
          ErrorCode.COUNT_MISMATCH,
          "the small files of table %s have %s rows by the catalog, and gave %s"
              .formatted(table.name(), before, after));
    }
    return change;
  }
}
