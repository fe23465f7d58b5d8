package dev.waybill.files.format;

import dev.waybill.api.LoadContext;
import dev.waybill.files.io.LocalFile;
import dev.waybill.files.io.Spool;
import dev.waybill.files.io.StoredFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A stored file that is known not to be packed, such as a table's data file, for a format to read.
 */
public final class PlainFile implements InputFile {
  private final StoredFile stored;
  private final LoadContext context;
  private @Nullable Path local;

  public PlainFile(StoredFile stored, LoadContext context) {
    this.stored = stored;
    this.context = context;
    local = stored.path();
  }

  @Override
  public String name() {
    return stored.name();
  }

  @Override
  public long size() {
    return stored.size();
  }

  @Override
  public InputStream open(LongConsumer progress) throws IOException {
    return stored.open();
  }

  @Override
  public boolean isRemote() {
    return stored.isRemote();
  }

  @Override
  public @Nullable Ranges ranges() {
    return isRemote() ? seekable() : null;
  }

  @Override
  public Ranges seekable() {
    return stored::open;
  }

  @Override
  public synchronized Path local() {
    if (local == null) {
      try (InputStream content = stored.open()) {
        local = Spool.copy(name(), content, context);
      } catch (IOException e) {
        throw LocalFile.unreadable(name(), e);
      }
    }
    return local;
  }
}
