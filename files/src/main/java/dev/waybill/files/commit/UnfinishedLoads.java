package dev.waybill.files.commit;

import static java.util.stream.Collectors.toSet;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.storage.ObjectStore;
import dev.waybill.api.storage.StoredObject;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lets a reader of a store see a table as its last finished load left it. */
public final class UnfinishedLoads {
  /** The folder of a table, and in it a file with the id of its load. */
  private static final Pattern DATA_FILE =
      Pattern.compile("(?s)(.*?/)(?:[^/]+=[^/]*/)*+part-(\\p{XDigit}{24})-\\d+\\.parquet");

  private static final int MOST_LISTINGS = 6;

  /**
   * What a listing found.
   *
   * @param counts tells the objects that have been committed, and not replaced since
   */
  public record Listed(List<StoredObject> objects, Predicate<StoredObject> counts) {}

  private UnfinishedLoads() {}

  /**
   * Lists until no commit has overtaken the listing. A load may upload its last files and commit
   * before its notes are read, and only a second listing then shows that the first was short.
   */
  public static Listed list(
      ObjectStore store, Supplier<List<StoredObject>> listing, LoadContext context) {
    List<StoredObject> objects = listing.get();
    if (objects.stream().noneMatch(object -> isDataFile(object.key()))) {
      return new Listed(objects, object -> true);
    }
    for (int listings = 1; listings < MOST_LISTINGS; listings++) {
      Listed listed = new Listed(objects, counting(store, objects, context));
      objects = listing.get();
      if (!isOvertaken(listed, objects)) {
        return listed;
      }
    }
    throw new LoadException(
        ErrorCode.CONFLICT,
        "other loads keep changing the files in %s while they are listed; load again when they have ended"
            .formatted(store.url()));
  }

  private static boolean isOvertaken(Listed listed, List<StoredObject> later) {
    return isOvertaken(keys(listed.objects(), listed.counts()), keys(later, listed.counts()));
  }

  /**
   * Whether a listing lacks a file of a load that it has others of, or all that a table now has.
   *
   * @param later the paths of a listing that began after it
   */
  public static boolean isOvertaken(Collection<String> listed, Collection<String> later) {
    Set<String> tables = new HashSet<>();
    Set<String> loads = new HashSet<>();
    for (Matcher file : dataFiles(listed)) {
      tables.add(file.group(1));
      loads.add(file.group(2));
    }
    Set<String> added = new HashSet<>(later);
    listed.forEach(added::remove);
    return dataFiles(added).stream()
        .anyMatch(file -> loads.contains(file.group(2)) || !tables.contains(file.group(1)));
  }

  /** Whether a path, with slashes, is that of a file that a load has put into a folder. */
  public static boolean isDataFile(String path) {
    return DATA_FILE.matcher(path).matches();
  }

  /**
   * Whether one of these files is of a load that has not ended, by the names of the loads' notes.
   *
   * @param list gives the URLs of the objects in a folder
   */
  public static boolean touch(List<String> urls, Function<String, List<String>> list) {
    Set<String> loads = dataFiles(urls).stream().map(file -> file.group(2)).collect(toSet());
    return roots(urls).stream()
        .filter(root -> root.matches("(?s)\\w+://[^/]+/.*"))
        .flatMap(root -> list.apply(StoreNotes.folder(root)).stream())
        .filter(note -> note.endsWith(StoreNotes.Kind.LOAD.suffix()))
        .anyMatch(
            note ->
                loads.contains(note.substring(note.lastIndexOf('/') + 1, note.lastIndexOf('.'))));
  }

  /** The folders above those of the files' tables, any of which may have been a load's target. */
  private static Set<String> roots(List<String> paths) {
    Set<String> roots = new TreeSet<>();
    for (Matcher file : dataFiles(paths)) {
      for (String folder = file.group(1); !folder.isEmpty(); ) {
        folder = folder.substring(0, folder.lastIndexOf('/', folder.length() - 2) + 1);
        roots.add(folder);
      }
    }
    return roots;
  }

  private static List<String> keys(List<StoredObject> objects, Predicate<StoredObject> chosen) {
    return objects.stream().filter(chosen).map(StoredObject::key).toList();
  }

  private static List<Matcher> dataFiles(Collection<String> paths) {
    return paths.stream().map(DATA_FILE::matcher).filter(Matcher::matches).toList();
  }

  private static Predicate<StoredObject> counting(
      ObjectStore store, List<StoredObject> objects, LoadContext context) {
    Predicate<StoredObject> counts = object -> true;
    for (String root : roots(keys(objects, object -> true))) {
      try {
        Predicate<StoredObject> here = new StoreNotes(store, root, context).counting();
        counts = here == null ? counts : counts.and(here);
      } catch (LoadException e) {
        // A reader's rights may end below the target's folder.
        if (e.code() != ErrorCode.ACCESS_DENIED) {
          throw e;
        }
      }
    }
    return counts;
  }
}
