package dev.waybill.files.source.listing;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.storage.ObjectStore;
import dev.waybill.api.storage.StoreUrl;
import dev.waybill.api.storage.StoredObject;
import dev.waybill.files.commit.UnfinishedLoads;
import dev.waybill.files.commit.UnfinishedLoads.Listed;
import dev.waybill.files.io.LocalFile;
import dev.waybill.files.io.ObjectFile;
import dev.waybill.files.io.ReadAhead;
import dev.waybill.files.io.Spool;
import dev.waybill.files.io.StoredFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Finds objects in stores and on web servers. */
final class StoreFinder {
  /** With more folders to enter than this, one listing of everything takes fewer requests. */
  private static final int MOST_FOLDERS_ENTERED = 16;

  private final LoadContext context;

  private final Map<StoreUrl, StoredFile> webFiles = new HashMap<>();

  StoreFinder(LoadContext context) {
    this.context = context;
  }

  void list(Location location, Listing listing) {
    StoreUrl url = StoreUrl.parse(location);
    ObjectStore store = ObjectStore.shared(context, url.isWeb() ? url : url.withKey(""));
    if (url.isWeb()) {
      listing.add(ListedFile.named(webFiles.computeIfAbsent(url, unused -> webFile(store))));
    } else {
      listKey(store, url, listing);
    }
  }

  private StoredFile webFile(ObjectStore store) {
    StoreUrl url = store.url();
    StoredObject object = store.stat(url.key());
    if (object == null) {
      throw new LoadException(
          ErrorCode.SOURCE_NOT_FOUND,
          "cannot read %s: the server has no such file; %s"
              .formatted(
                  url,
                  url.key().contains("*")
                      ? "a web server cannot be searched with a pattern, so name each file"
                      : "check the URL"));
    }
    if (object.isPinned()) {
      return new ObjectFile(store, object, context);
    }
    // A second read might give other bytes than the first, so there is only one.
    try (InputStream content = ReadAhead.inOrder(store.read(object), context)) {
      Path copy = Spool.copy(url.canonical(), content, context);
      return new LocalFile(
          url.canonical(), copy, Files.readAttributes(copy, BasicFileAttributes.class));
    } catch (IOException e) {
      throw LocalFile.unreadable(url.canonical(), e);
    }
  }

  /** As on a disk, a key that exists is never a pattern. */
  private void listKey(ObjectStore store, StoreUrl url, Listing listing) {
    String key = url.key();
    StoredObject object = null;
    LoadException denied = null;
    try {
      object = key.equals(url.folderPrefix()) ? null : store.stat(key);
    } catch (LoadException e) {
      // Rights that end at a prefix hide whether its name is an object's.
      denied = denial(e);
    }
    boolean pattern = Glob.hasWildcard(key);
    try {
      // An empty object may be another tool's marker of a folder.
      if ((object == null || object.size() == 0)
          && ((!key.matches("(?s).*[*?].*") && listFolder(store, url.folderPrefix(), listing))
              || (pattern && listMatches(store, new PathPattern(key), listing)))) {
        return;
      }
    } catch (LoadException e) {
      LoadException notListed = denial(e);
      if (object == null && (pattern || denied != null || key.equals(url.folderPrefix()))) {
        throw denied == null || pattern ? notListed : denied;
      }
    }
    if (object != null) {
      listing.add(ListedFile.named(new ObjectFile(store, object, context)));
      return;
    }
    if (denied == null
        && listing.mayHaveNoFiles()
        && (pattern || url.key().equals(url.folderPrefix()))) {
      return;
    }
    throw denied != null && !pattern
        ? denied
        : new LoadException(
            ErrorCode.SOURCE_NOT_FOUND,
            (pattern
                    ? "no object matches " + url + "; check the pattern"
                    : "there is no object at or under " + url + "; check the path")
                + (url.isSftp() && !key.startsWith("~")
                    ? ", which starts with /~/ if it is in the home folder"
                    : ""));
  }

  private static LoadException denial(LoadException failure) {
    if (failure.code() != ErrorCode.ACCESS_DENIED) {
      throw failure;
    }
    return failure;
  }

  private boolean listFolder(ObjectStore store, String folder, Listing listing) {
    Listed listed = UnfinishedLoads.list(store, () -> store.list(folder).toList(), context);
    finished(store, listed, listing).forEach(object -> add(store, object, folder, 0, listing));
    return !listed.objects().isEmpty();
  }

  private boolean listMatches(ObjectStore store, PathPattern pattern, Listing listing) {
    Set<List<String>> hidden = new LinkedHashSet<>();
    Listed listed = UnfinishedLoads.list(store, () -> matches(store, pattern, hidden), context);
    hidden.forEach(path -> skipHidden(store, pattern.folder, path, 0, listing));
    for (StoredObject object : finished(store, listed, listing)) {
      int matched = pattern.match(steps(object, pattern.folder), false);
      add(store, object, pattern.folder, matched, listing);
    }
    return !listed.objects().isEmpty();
  }

  /**
   * @param hidden receives the paths that would match if they were not hidden
   */
  private static List<StoredObject> matches(
      ObjectStore store, PathPattern pattern, Set<List<String>> hidden) {
    List<StoredObject> matches = new ArrayList<>();
    candidates(store, pattern)
        .forEach(
            object -> {
              List<String> path = steps(object, pattern.folder);
              if (pattern.match(path, false) >= 0) {
                matches.add(object);
              } else if (pattern.match(path, true) >= 0) {
                hidden.add(path);
              }
            });
    matches.sort(Comparator.comparing(StoredObject::key));
    return matches;
  }

  private static List<StoredObject> finished(ObjectStore store, Listed listed, Listing listing) {
    listed.objects().stream()
        .filter(listed.counts().negate())
        .forEach(object -> listing.skipUnfinished(store.url().withKey(object.key()).canonical()));
    return listed.objects().stream().filter(listed.counts()).toList();
  }

  /** Spares {@code *.csv} a listing of all the folders beside those files. */
  private static Stream<StoredObject> candidates(ObjectStore store, PathPattern pattern) {
    if (pattern.startsAtAnyDepth()) {
      return store.list(pattern.prefix);
    }
    ObjectStore.Level level = store.listLevel(pattern.prefix);
    List<String> folders =
        level.folders().stream().filter(folder -> enters(pattern, folder)).toList();
    return folders.size() > MOST_FOLDERS_ENTERED
        ? store.list(pattern.prefix)
        : Stream.concat(level.objects().stream(), folders.stream().flatMap(store::list));
  }

  /**
   * @param matched how many of the steps below the folder a pattern has chosen
   */
  private void add(
      ObjectStore store, StoredObject object, String folder, int matched, Listing listing) {
    List<String> path = steps(object, folder);
    for (int i = matched; i < path.size(); i++) {
      if (Listing.isHidden(path.get(i))) {
        String parent = folder + String.join("/", path.subList(0, i));
        Listing.refuseTable(store.url().withKey(parent).canonical(), path.get(i));
        break;
      }
    }
    if (!skipHidden(store, folder, path, matched, listing)) {
      int givenFolders = store.url().withKey(folder).canonical().split("/", -1).length - 1;
      listing.add(new ListedFile(new ObjectFile(store, object, context), givenFolders, false));
    }
  }

  private static boolean skipHidden(
      ObjectStore store, String folder, List<String> path, int from, Listing listing) {
    for (int i = from; i < path.size(); i++) {
      if (Listing.isHidden(path.get(i))) {
        StoreUrl hidden = store.url().withKey(folder + String.join("/", path.subList(0, i + 1)));
        listing.skipHidden(hidden.canonical());
        return true;
      }
    }
    return false;
  }

  private static List<String> steps(StoredObject object, String folder) {
    return List.of(object.key().substring(folder.length()).split("/", -1));
  }

  /** Whether a folder directly in the pattern's own may hold a match, hidden or not. */
  private static boolean enters(PathPattern pattern, String folder) {
    PathPattern.State state =
        pattern
            .start()
            .after(folder.substring(pattern.folder.length(), folder.length() - 1), true, true);
    return state.isMatch() || state.isOpen();
  }
}
