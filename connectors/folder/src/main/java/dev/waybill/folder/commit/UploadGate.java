package dev.waybill.folder.commit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.run.ScratchSpace;
import dev.waybill.api.storage.ObjectStore;
import dev.waybill.api.storage.StoredObject;
import dev.waybill.files.commit.Journal;
import dev.waybill.files.disk.Disk;
import dev.waybill.files.disk.ScratchFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/**
 * Keeps a task that is late, or that is taken for dead, from adding a file to a store's folder,
 * where every file counts. A task notes the key, sees that the gate is open, uploads, and removes
 * the note. The driver closes the gate and then reads the notes, so it knows of every upload that
 * may yet end.
 *
 * @param folder what the keys of one load's gates and notes start with
 * @param gate the key of an object that is there while tasks may upload
 */
record UploadGate(String folder, String gate) implements Serializable {
  private static final String NOTE = ".upload";

  private static String folder(String root, String loadId) {
    return root + Journal.FOLDER + "/tasks/" + loadId + "/";
  }

  static UploadGate open(ObjectStore store, String root, LoadContext context) {
    String folder = folder(root, context.loadId());
    UploadGate opened = new UploadGate(folder, folder + UUID.randomUUID() + ".open");
    write(store, opened.gate, "", context);
    return opened;
  }

  void upload(ObjectStore store, Path file, String key, LoadContext context) {
    String note = noteOf(key);
    write(store, note, key, context);
    boolean uploaded;
    try {
      uploaded = store.stat(gate) != null && store.uploadIfAbsent(file, key);
    } catch (LoadException e) {
      // After any other failure, a request may still be on its way.
      if (e.code() == ErrorCode.CANCELLED) {
        store.delete(note);
      }
      throw e;
    }
    store.delete(note);
    if (!uploaded) {
      throw new LoadException(ErrorCode.CONFLICT, "the load has gone on without this attempt");
    }
  }

  /** Returns the keys below a prefix whose uploads may yet end, of all the load's attempts. */
  List<String> close(ObjectStore store, String prefix) {
    store.delete(gate);
    List<String> keys = new ArrayList<>();
    for (StoredObject note :
        store.list(folder).filter(each -> each.key().endsWith(NOTE)).toList()) {
      try (InputStream text = store.read(note)) {
        keys.add(new String(text.readAllBytes(), UTF_8));
      } catch (IOException e) {
        throw Disk.failure(store.url(), e);
      } catch (LoadException e) {
        if (store.stat(note.key()) != null) {
          throw e;
        }
      }
    }
    return keys.stream().filter(key -> key.startsWith(prefix)).toList();
  }

  /**
   * Closes the gates of a dead load. False if an upload may yet end.
   *
   * @param givenUp an upload that began before this is taken for dead too
   */
  static boolean closeAll(ObjectStore store, String root, String loadId, Instant givenUp) {
    String folder = folder(root, loadId);
    store
        .list(folder)
        .map(StoredObject::key)
        .filter(key -> !key.endsWith(NOTE))
        .toList()
        .forEach(store::delete);
    List<StoredObject> notes = store.list(folder).toList();
    if (notes.stream()
        .map(StoredObject::modified)
        .anyMatch(began -> began != null && began.isAfter(givenUp))) {
      return false;
    }
    notes.forEach(note -> store.delete(note.key()));
    return true;
  }

  /** Called once the key is taken, so that its upload cannot end. */
  void forget(ObjectStore store, String key) {
    store.delete(noteOf(key));
  }

  private String noteOf(String key) {
    return folder + key.substring(key.lastIndexOf('/') + 1) + NOTE;
  }

  private static void write(ObjectStore store, String key, String text, LoadContext context) {
    Path file = ScratchFiles.write(text, context);
    store.uncancellable().upload(file, key);
    ScratchSpace.deleteQuietly(file);
  }
}
