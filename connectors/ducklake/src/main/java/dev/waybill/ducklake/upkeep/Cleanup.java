package dev.waybill.ducklake.upkeep;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.partitioningBy;

import dev.waybill.api.Texts;
import dev.waybill.ducklake.catalog.CatalogBatch;
import dev.waybill.ducklake.commit.DeletionSchedule;
import dev.waybill.ducklake.commit.OwnedFiles;
import dev.waybill.ducklake.commit.PendingFiles;
import dev.waybill.ducklake.metadata.LakeFileNames;
import dev.waybill.ducklake.metadata.OpenLake;
import dev.waybill.files.io.FileIo;
import dev.waybill.files.io.FilePaths;
import dev.waybill.files.io.StoredFile;
import dev.waybill.kit.file.upkeep.RegisteredFiles;
import dev.waybill.kit.file.upkeep.UpkeepOptions;
import dev.waybill.kit.file.upkeep.UpkeepReport;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Deletes the files that are scheduled for that, and those that a writer has left unlisted. */
final class Cleanup {
  private final OpenLake lake;
  private final FileIo io;
  private final String dataPath;
  private final String mark;
  private final Set<String> tableFolders = new HashSet<>();
  private final List<String> notices = new ArrayList<>();

  Cleanup(OpenLake lake) {
    this.lake = lake;
    io = lake.store().io();
    dataPath = lake.metadata().dataPath();
    mark = lake.fileNames().mark();
    lake.metadata().tables().forEach(table -> tableFolders.add(table.folder()));
  }

  /** Deletes the lake's own scheduled files that went out of use before a time, and no others. */
  void deleteScheduled(Instant before) {
    delete(
        lake.address().read(catalog -> DeletionSchedule.read(catalog, dataPath)).stream()
            .filter(file -> file.since().isBefore(before) && isOwn(file.path()))
            .toList());
  }

  /**
   * @param unusedSince a scheduled file goes if it has been out of use since then
   * @param writtenBefore an unlisted file goes if it is older
   * @param released what an expiry that was only rehearsed would have scheduled
   */
  UpkeepReport run(
      Instant unusedSince,
      Instant writtenBefore,
      List<DeletionSchedule.Unused> released,
      UpkeepOptions options) {
    // In this order, so that a load's new file is either in a journal or in the catalog.
    Map<String, StoredFile> found = new HashMap<>();
    io.list(dataPath).forEach(file -> found.put(FilePaths.within(dataPath, file.name()), file));
    PendingFiles loads = new PendingFiles(lake);
    List<String> gone = new ArrayList<>();
    if (!options.dryRun() && loads.seesOtherLoads()) {
      gone.addAll(lake.address().change(loads::sweep));
    }
    if (!options.dryRun()) {
      loads.tidy();
    }
    Predicate<String> isRunning = loads.ofOtherLoads(!options.dryRun());
    List<DeletionSchedule.Unused> scheduled = new ArrayList<>(released);
    Set<String> known =
        lake.address()
            .read(
                catalog -> {
                  scheduled.addAll(DeletionSchedule.read(catalog, dataPath));
                  return OwnedFiles.names(catalog);
                });
    gone.retainAll(found.keySet());
    List<StoredFile> unlisted =
        found.entrySet().stream()
            .filter(
                file ->
                    LakeFileNames.isOfALake(file.getKey())
                        && !file.getKey().startsWith(".", dataPath.length()))
            .filter(
                file ->
                    !known.contains(FilePaths.lastStep(file.getKey()))
                        && !isRunning.test(file.getKey()))
            .map(Map.Entry::getValue)
            .toList();
    Predicate<String> isNamed = named(options.deleteRegistered());
    List<String> orphans = orphans(unlisted, writtenBefore, isNamed);
    List<DeletionSchedule.Unused> due = due(scheduled, unusedSince, isNamed);
    Map<String, Long> deleted = new TreeMap<>();
    for (String path :
        Stream.of(gone, orphans, due.stream().map(DeletionSchedule.Unused::path).toList())
            .flatMap(List::stream)
            .toList()) {
      StoredFile file = path.startsWith(dataPath) ? found.get(path) : io.stat(path);
      if (file != null) {
        deleted.put(path, file.size());
      }
    }
    if (!options.dryRun()) {
      delete(due);
      io.deleteAll(orphans);
    }
    return UpkeepReport.cleaned(deleted, notices);
  }

  /** Without this lake's mark, a file may be a live one of another lake with the same data path. */
  private List<String> orphans(
      List<StoredFile> unlisted, Instant writtenBefore, Predicate<String> isNamed) {
    return allowed(
        unlisted.stream()
            .filter(file -> file.modified() != null && file.modified().isBefore(writtenBefore))
            .map(file -> FilePaths.within(dataPath, file.name()))
            .toList(),
        path -> path,
        isNamed.or(path -> mark.equals(LakeFileNames.markOf(path))),
        "unlisted file",
        "Waybill did not write for this lake, such as %s; if no other lake has them");
  }

  /** Those that may be deleted. A notice tells of the others. */
  private <T> List<T> allowed(
      List<T> files,
      Function<T, String> path,
      Predicate<String> mayGo,
      String noun,
      String reason) {
    List<String> spared = files.stream().map(path).filter(mayGo.negate()).toList();
    if (!spared.isEmpty()) {
      notices.add(
          "kept %s that %s, name them or their folder with --delete-registered"
              .formatted(
                  Texts.count(spared.size(), noun),
                  reason.formatted(Texts.printable(spared.get(0)))));
    }
    return files.stream().filter(file -> mayGo.test(path.apply(file))).toList();
  }

  private List<DeletionSchedule.Unused> due(
      List<DeletionSchedule.Unused> scheduled, Instant unusedSince, Predicate<String> isNamed) {
    Map<Boolean, List<DeletionSchedule.Unused>> byAge =
        scheduled.stream().collect(partitioningBy(file -> !file.since().isAfter(unusedSince)));
    int young = requireNonNull(byAge.get(false)).size();
    if (young > 0) {
      notices.add(
          "%s that a running reader may still use went out of use too recently; a later cleanup deletes them, or one with --older-than 0s"
              .formatted(Texts.count(young, "file")));
    }
    return allowed(
        requireNonNull(byAge.get(true)),
        DeletionSchedule.Unused::path,
        isNamed.or(this::isOwn),
        "registered file",
        "no snapshot has, such as %s; to delete them");
  }

  /** Another writer may have registered a file again, and then it is not unused. */
  private Predicate<String> named(List<String> names) {
    if (names.isEmpty()) {
      return path -> false;
    }
    Predicate<String> matches = RegisteredFiles.named(names, lake.store().io()::adopt);
    Set<String> listed = lake.address().read(catalog -> OwnedFiles.dataFiles(catalog, dataPath));
    return path -> matches.test(path) && !listed.contains(FilePaths.real(path));
  }

  private boolean isOwn(String path) {
    return LakeFileNames.isOfALake(path)
        && (path.startsWith(dataPath) || isInTableFolder(path))
        && path.indexOf("/../", path.startsWith(dataPath) ? dataPath.length() - 1 : 0) < 0;
  }

  private boolean isInTableFolder(String path) {
    return tableFolders.stream().anyMatch(path::startsWith);
  }

  /** The files first: whatever a crash leaves is then still scheduled. */
  private void delete(List<DeletionSchedule.Unused> files) {
    if (!files.isEmpty()) {
      io.deleteAll(files.stream().map(DeletionSchedule.Unused::path).toList());
      lake.address()
          .change(
              catalog -> {
                CatalogBatch rows = new CatalogBatch(catalog);
                rows.delete(
                    "data_file_id",
                    files.stream().map(DeletionSchedule.Unused::id).toList(),
                    "files_scheduled_for_deletion");
                rows.run();
                return files;
              });
    }
  }
}
