package dev.waybill.folder;

import dev.waybill.files.disk.Disk;
import dev.waybill.files.disk.Permissions;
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

  TablePermissions(TableFolder old) throws IOException {
    table = old.path();
    Set<Path> partitions = new HashSet<>();
    for (Path file : old.files()) {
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
}
