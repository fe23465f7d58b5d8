package dev.waybill.folder.table;

import static java.util.stream.Collectors.toSet;

import dev.waybill.files.commit.TableFooter;
import dev.waybill.files.disk.FolderNames;
import dev.waybill.files.io.FilePaths;
import dev.waybill.files.io.StoredFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What had been committed to a table's folder at one moment. The table's data are the visible
 * Parquet files in it and in its partition folders; anything else in there is someone else's.
 *
 * @param folder an absolute path or a URL without settings, ending in a slash
 * @param files by name; none if the table does not exist
 * @param notes those of its history. Asking fails if this user may not list them
 * @param hasOtherFolders whether it holds folders that are neither partitions nor its history
 */
public record FolderListing(
    String folder,
    List<StoredFile> files,
    Supplier<List<StoredFile>> notes,
    boolean hasOtherFolders) {
  public static FolderListing empty(String folder) {
    return new FolderListing(folder, List.of(), List::of, false);
  }

  /** Whether there is no such table. */
  public boolean isEmpty() {
    return files.isEmpty();
  }

  /** The columns that the folders above one of the files name. */
  public List<String> partitionBy(StoredFile file) {
    return partitionFolders(file).stream().map(FolderNames::partitionColumn).toList();
  }

  /** The values that those folders give. */
  List<@Nullable String> partitionValues(StoredFile file) {
    List<@Nullable String> values = new ArrayList<>();
    partitionFolders(file).forEach(step -> values.add(FolderNames.partitionValue(step)));
    return values;
  }

  private List<String> partitionFolders(StoredFile file) {
    List<String> steps = List.of(file.name().substring(folder.length()).split("/", -1));
    return steps.subList(0, steps.size() - 1);
  }

  /** Whether every file of an earlier listing is still there, unchanged. */
  public boolean hasAllOf(FolderListing earlier) {
    return versions().containsAll(earlier.versions());
  }

  private Set<String> versions() {
    return files.stream().map(file -> file.name() + " " + file.version()).collect(toSet());
  }

  /**
   * The file that has the table's present columns.
   *
   * @param lastEvolved the id of the last load that changed them, if any did
   */
  public StoredFile sample(@Nullable String lastEvolved) {
    StoredFile newest = files.get(files.size() - 1);
    String newestName = "";
    for (StoredFile file : files) {
      String name = FilePaths.lastStep(file.name());
      if (lastEvolved != null && name.startsWith(FolderNames.dataFilePrefix(lastEvolved))) {
        return file;
      }
      if (TableFooter.isExpectedIn(file.name()) && name.compareTo(newestName) > 0) {
        newest = file;
        newestName = name;
      }
    }
    return newest;
  }
}
