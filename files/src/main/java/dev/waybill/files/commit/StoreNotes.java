package dev.waybill.files.commit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.run.ScratchSpace;
import dev.waybill.api.storage.ObjectStore;
import dev.waybill.api.storage.StoredObject;
import dev.waybill.files.disk.FolderNames;
import dev.waybill.files.disk.ScratchFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The small JSON objects that loads keep under {@code _waybill/} in a store's folder. */
public final class StoreNotes {
  private static final int VERSION = 1;

  /** A load has at most one of each. */
  public enum Kind {
    /** It has begun, and was alive when this was last written. */
    LOAD,
    /** It is about to commit. */
    TURN,
    /** It has committed, or never will. Written once. */
    OUTCOME;

    String suffix() {
      return "." + name().toLowerCase(Locale.ROOT);
    }
  }

  private final ObjectStore store;
  private final String root;
  private final String prefix;
  private final LoadContext context;

  public StoreNotes(ObjectStore store, String root, LoadContext context) {
    this.store = store.uncancellable();
    this.context = context;
    this.root = root;
    prefix = folder(root);
  }

  static String folder(String root) {
    return root + Journal.FOLDER + "/loads/";
  }

  /** The loads that have a note of this kind. */
  public List<String> loadsWith(Kind kind) {
    return store
        .list(prefix)
        .map(StoredObject::key)
        .filter(key -> key.endsWith(kind.suffix()))
        .map(key -> key.substring(prefix.length(), key.length() - kind.suffix().length()))
        .toList();
  }

  public @Nullable StoredObject find(String load, Kind kind) {
    return store.stat(prefix + load + kind.suffix());
  }

  /** Null if there is none. */
  public @Nullable JsonNode read(String load, Kind kind) {
    StoredObject note = find(load, kind);
    if (note == null) {
      return null;
    }
    try (InputStream text = store.read(note)) {
      JsonNode content = new ObjectMapper().readTree(text);
      if (content.path("version").asInt() == VERSION) {
        return content;
      }
    } catch (IOException e) {
      // Refused below.
    } catch (LoadException e) {
      if (note.equals(find(load, kind))) {
        throw e;
      }
      return read(load, kind);
    }
    throw new LoadException(
        ErrorCode.TARGET_FAILED,
        "%s, which another load left, is damaged or from a later version of Waybill; load with the version that wrote it"
            .formatted(store.url().withKey(note.key())));
  }

  /**
   * Writes a note, in place of any earlier one.
   *
   * @param members JSON members, each after a comma
   */
  public void write(String load, Kind kind, String members) {
    send(
        load,
        kind,
        members,
        (file, key) -> {
          store.upload(file, key);
          return true;
        });
  }

  /** False if there is one already. */
  public boolean writeFirst(String load, Kind kind, String members) {
    return send(load, kind, members, store::uploadIfAbsent);
  }

  private boolean send(String load, Kind kind, String members, BiPredicate<Path, String> upload) {
    Path file = ScratchFiles.write("{\"version\":" + VERSION + members + "}\n", context);
    try {
      return upload.test(file, prefix + load + kind.suffix());
    } finally {
      ScratchSpace.deleteQuietly(file);
    }
  }

  public void delete(String load, Kind kind) {
    store.delete(prefix + load + kind.suffix());
  }

  /** Tells the objects that count now; null if all do. */
  public @Nullable Predicate<StoredObject> counting() {
    List<String> unfinished = new ArrayList<>();
    Set<String> retired = new HashSet<>();
    for (String load : loadsWith(Kind.LOAD)) {
      JsonNode outcome = read(load, Kind.OUTCOME);
      if (outcome != null && outcome.path("committed").asBoolean()) {
        retired.addAll(keys(outcome.path("retired")));
      } else if (find(load, Kind.LOAD) != null) {
        unfinished.add(load);
      }
    }
    if (unfinished.isEmpty() && retired.isEmpty()) {
      return null;
    }
    return file ->
        !retired.contains(file.key())
            && unfinished.stream().noneMatch(load -> isWrittenBy(load, file));
  }

  /** Whether a load wrote this file: one of data, or a note of a table's history. */
  public static boolean isWrittenBy(String load, StoredObject file) {
    int name = file.key().lastIndexOf('/') + 1;
    return file.key().startsWith(FolderNames.dataFilePrefix(load), name)
        || file.key().startsWith(FolderNames.notePrefix(load), name);
  }

  /** The keys that a note lists, relative to the folder. */
  public List<String> keys(JsonNode relative) {
    List<String> keys = new ArrayList<>();
    relative.forEach(key -> keys.add(root + key.asText()));
    return keys;
  }
}
