package dev.waybill.folder.commit;

import dev.waybill.files.disk.Disk;
import dev.waybill.files.disk.Permissions;
import dev.waybill.files.io.StoredFile;
import dev.waybill.folder.table.FolderListing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the new files and partitions of a table as private as its old ones. Each takes after what
 * was in its own place or, in a new partition, after the most private of the table.
 */
final class TablePermissions {
  private final Path table;
  private final Map<Path, Path> fileByFolder = new HashMap<>();
  private final @Nullable Path anyFile;
  private final @Nullable Path anyPartition;
  private final Set<Path> done = new HashSet<>();

  TablePermissions(FolderListing old) throws IOException {
    table = LocalFolder.path(old.folder());
    Set<Path> partitions = new HashSet<>();
    for (StoredFile each : old.files()) {
      Path file = LocalFolder.path(each.name());
      Path folder = Disk.parent(file);
      fileByFolder.put(folder, morePrivate(fileByFolder.get(folder), file));
      for (; !folder.equals(table); folder = Disk.parent(folder)) {
        partitions.add(folder);
      }
    }
    anyFile = mostPrivate(fileByFolder.values());
    anyPartition = mostPrivate(partitions);
  }

  private static @Nullable Path mostPrivate(Collection<Path> paths) throws IOException {
    Path most = null;
    for (Path path : paths) {
      most = morePrivate(most, path);
    }
    return most;
  }

  private static Path morePrivate(@Nullable Path one, Path other) throws IOException {
    return one != null && Permissions.readers(one) <= Permissions.readers(other) ? one : other;
  }

  /**
   * @param staged a new file, in folders that mirror those of its place
   */
  void giveTo(Path staged, Path place) throws IOException {
    if (anyFile == null) {
      return;
    }
    Permissions.copy(fileByFolder.getOrDefault(Disk.parent(place), anyFile), staged);
    Path mirror = Disk.parent(staged);
    for (Path folder = Disk.parent(place);
        folder.startsWith(table) && done.add(folder);
        folder = Disk.parent(folder)) {
      Path model = Files.isDirectory(folder) ? folder : anyPartition;
      if (model != null) {
        Permissions.copy(model, mirror);
      }
      mirror = Disk.parent(mirror);
    }
  }

  /** Makes a note, which may quote any row, as private as the most private file or partition. */
  void giveToNote(Path staged) throws IOException {
    if (anyFile != null) {
      Permissions.copy(anyFile, staged);
    }
    if (anyPartition != null) {
      Permissions.limitReaders(staged, Permissions.readers(anyPartition));
    }
  }

  /** The same for a note in a new folder of history, to which all may add who may add rows. */
  void giveToFirstNote(Path staged) throws IOException {
    giveToNote(staged);
    if (anyFile != null) {
      Permissions.copy(table, Disk.parent(staged));
    }
  }
}
