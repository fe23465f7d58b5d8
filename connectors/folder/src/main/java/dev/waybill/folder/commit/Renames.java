package dev.waybill.folder.commit;

import dev.waybill.files.commit.Journal;
import dev.waybill.files.disk.Disk;
import dev.waybill.files.disk.FolderNames;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/** Works out the fewest renames that take old data out of a folder and put new data in. */
final class Renames {
  private final Path graveyard;
  private final List<Journal.Move> moves = new ArrayList<>();

  /** What is to be moved out, by its folder. */
  private final Map<Path, List<Path>> retired = new LinkedHashMap<>();

  private int buried;

  /**
   * @param graveyard an empty folder for the old data
   */
  Renames(Path graveyard) {
    this.graveyard = graveyard;
  }

  /** Takes out a table's data: its whole folder if that holds nothing else but its history. */
  void retire(Path path) throws IOException {
    if (!Files.isDirectory(path) || holdsOnlyData(path)) {
      retireWhole(path);
      return;
    }
    for (Path child : Disk.children(path)) {
      if (isPartition(child) || isData(child)) {
        retire(child);
      }
    }
  }

  void retireWhole(Path path) {
    retired.computeIfAbsent(Disk.parent(path), folder -> new ArrayList<>()).add(path);
  }

  private static boolean holdsOnlyData(Path folder) throws IOException {
    if (Files.isSymbolicLink(folder)) {
      return false;
    }
    for (Path child : Disk.children(folder)) {
      if (!(isPartition(child) ? holdsOnlyData(child) : isData(child) || isMovableHistory(child))) {
        return false;
      }
    }
    return true;
  }

  /**
   * Puts what a staged folder holds into an existing one. Call it after {@link #retire}. A folder
   * is moved out right before its successor moves in, so that it is missing for the least time, and
   * its history moves into the successor first.
   */
  void merge(Path staged, Path folder) throws IOException {
    Set<Path> old = new TreeSet<>(Objects.requireNonNullElse(retired.remove(folder), List.of()));
    List<Path> children = Disk.children(staged);
    Set<Path> places = new HashSet<>();
    children.forEach(child -> places.add(folder.resolve(Disk.name(child))));
    old.stream().filter(path -> !places.contains(path)).forEach(this::bury);
    for (Path child : children) {
      Path place = folder.resolve(Disk.name(child));
      if (old.contains(place)) {
        if (isMovableHistory(place.resolve(FolderNames.HISTORY))) {
          moves.add(
              new Journal.Move(
                  place.resolve(FolderNames.HISTORY), child.resolve(FolderNames.HISTORY)));
        }
        bury(place);
      } else if (Files.isDirectory(place)) {
        merge(child, place);
        continue;
      } else if (Disk.exists(place)) {
        throw new FileAlreadyExistsException(place.toString());
      }
      moves.add(new Journal.Move(child, place));
    }
  }

  private void bury(Path old) {
    moves.add(new Journal.Move(old, graveyard.resolve(Integer.toString(buried++))));
  }

  List<Journal.Move> moves() {
    retired.values().forEach(paths -> paths.forEach(this::bury));
    retired.clear();
    return moves;
  }

  private static boolean isPartition(Path path) {
    return FolderNames.isPartition(Disk.name(path)) && Files.isDirectory(path);
  }

  private static boolean isData(Path path) {
    return FolderNames.isData(Disk.name(path)) && Files.isRegularFile(path);
  }

  /** Moving a folder into another takes the right to write to it. */
  private static boolean isMovableHistory(Path path) {
    return Disk.name(path).equals(FolderNames.HISTORY)
        && !FolderNames.isPartition(Disk.name(Disk.parent(path)))
        && Files.isDirectory(path)
        && Files.isWritable(path);
  }
}
