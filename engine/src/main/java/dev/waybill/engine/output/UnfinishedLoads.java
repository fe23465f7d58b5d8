package dev.waybill.engine.output;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.storage.ObjectStore;
import dev.waybill.api.storage.StoredObject;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lets a reader of a store see a table as its last finished load left it. */
public final class UnfinishedLoads {
  /** The folder of a table, and in it a file that a load has named. */
  private static final Pattern PART =
      Pattern.compile("(?s)(.*?/)(?:[^/]+=[^/]*/)*+part-\\p{XDigit}{24}-\\d+\\.parquet");

  private UnfinishedLoads() {}

  /** Tells which of these listed objects have been committed, and not replaced since. */
  public static Predicate<StoredObject> counting(
      ObjectStore store, List<StoredObject> objects, LoadContext context) {
    Set<String> roots = new TreeSet<>();
    for (StoredObject object : objects) {
      Matcher part = PART.matcher(object.key());
      if (part.matches()) {
        for (String folder = part.group(1); !folder.isEmpty(); ) {
          folder = folder.substring(0, folder.lastIndexOf('/', folder.length() - 2) + 1);
          roots.add(folder);
        }
      }
    }
    Predicate<StoredObject> counts = object -> true;
    for (String root : roots) {
      try {
        Predicate<StoredObject> here = new StoreJournal(store, root, context).counting();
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
