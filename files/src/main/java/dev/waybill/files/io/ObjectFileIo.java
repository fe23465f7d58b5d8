package dev.waybill.files.io;

import dev.waybill.api.LoadContext;
import dev.waybill.api.concurrent.Threads;
import dev.waybill.api.storage.ObjectStore;
import dev.waybill.api.storage.StoredObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The objects of one bucket. Only the key of a path is looked at. */
public final class ObjectFileIo implements FileIo {
  private final ObjectStore store;
  private final LoadContext context;

  public ObjectFileIo(ObjectStore store, LoadContext context) {
    this.store = store;
    this.context = context;
  }

  private static String key(String path) {
    return FilePaths.url(path).key();
  }

  private StoredFile file(StoredObject object) {
    return new ObjectFile(store, object, context);
  }

  @Override
  public @Nullable StoredFile stat(String path) {
    StoredObject object = store.stat(key(path));
    return object == null ? null : file(object);
  }

  @Override
  public List<StoredFile> list(String folder) {
    return store.list(FilePaths.asFolder(key(folder))).map(this::file).toList();
  }

  @Override
  public Children children(String folder) {
    ObjectStore.Level level = store.listLevel(FilePaths.asFolder(key(folder)));
    return new Children(
        level.objects().stream().map(this::file).toList(),
        level.folders().stream().map(key -> store.url().withKey(key).canonical()).toList());
  }

  @Override
  public void put(Path file, String path) {
    store.upload(file, key(path));
    try {
      Files.delete(file);
    } catch (IOException e) {
      // The object is stored. The file goes with its scratch folder.
    }
  }

  @Override
  public void putAll(Map<Path, String> files) {
    Threads.forEach(
        "put",
        List.copyOf(files.entrySet()),
        context.jobs(),
        file -> put(file.getKey(), file.getValue()));
  }

  @Override
  public void delete(String path) {
    store.delete(key(path));
  }

  @Override
  public FileIo uncancellable() {
    return new ObjectFileIo(store.uncancellable(), context);
  }

  @Override
  public Portable portable(Collection<String> paths) {
    return new Portable(List.of(store.portableUrl().withKey("")));
  }
}
