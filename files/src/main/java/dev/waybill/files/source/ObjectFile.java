package dev.waybill.files.source;

import dev.waybill.api.LoadContext;
import dev.waybill.api.storage.ObjectStore;
import dev.waybill.api.storage.StoredObject;
import dev.waybill.files.format.InputFile;
import dev.waybill.files.format.Ranges;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** An object that is known not to be packed, such as a table's data file, for a format to read. */
public final class ObjectFile implements InputFile {
  private final ObjectStore store;
  private final StoredObject object;
  private final LoadContext context;
  private @Nullable Path copy;

  public ObjectFile(ObjectStore store, StoredObject object, LoadContext context) {
    this.store = store;
    this.object = object;
    this.context = context;
  }

  @Override
  public String name() {
    return store.url().withKey(object.key()).canonical();
  }

  @Override
  public long size() {
    return object.size();
  }

  @Override
  public InputStream open(LongConsumer progress) {
    return store.read(object);
  }

  @Override
  public Ranges ranges() {
    return (offset, length) -> store.read(object, offset, length);
  }

  @Override
  public synchronized Path local() {
    if (copy == null) {
      try (InputStream content = store.read(object)) {
        copy = Spool.copy(name(), content, context);
      } catch (IOException e) {
        throw LocalFile.unreadable(name(), e);
      }
    }
    return copy;
  }
}
