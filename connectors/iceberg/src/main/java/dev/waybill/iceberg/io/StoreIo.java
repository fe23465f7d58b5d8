package dev.waybill.iceberg.io;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.storage.ObjectStore;
import dev.waybill.api.storage.StoreUrl;
import dev.waybill.files.disk.Disk;
import dev.waybill.files.disk.Permissions;
import dev.waybill.files.io.ResolvingFileIo;
import dev.waybill.files.table.TableStore;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.io.StorageCredential;
import org.apache.iceberg.io.SupportsStorageCredentials;
import org.jspecify.annotations.Nullable;

/** A table's files, on this machine or in a store, as Iceberg's library reaches them. */
public final class StoreIo implements FileIO, SupportsStorageCredentials {
  private static final Pattern URL = Pattern.compile("(\\w{2,})://([^/]+)/?(.*)", Pattern.DOTALL);

  private final transient Stores stores;
  private final transient StoreSettings settings;
  private final Set<String> written = ConcurrentHashMap.newKeySet();
  private final transient TableStore files;
  private String writtenAt = "";
  private String movedTo = "";

  public StoreIo(Stores stores, StoreSettings settings) {
    this.stores = stores;
    this.settings = settings;
    files =
        new TableStore(new ResolvingFileIo(stores.context(), settings::query), stores.context());
  }

  /** The same files as the engine reaches them, by paths that are {@link #resolve}d. */
  public TableStore files() {
    return files;
  }

  public ObjectStore bucket(String path) {
    return stores.bucket(requireNonNull(withSettings(path)));
  }

  public static StoreIo of(Table table) {
    return (StoreIo) table.io();
  }

  /** The same files, with those of one folder looked for in another. */
  public StoreIo moved(String from, String to) {
    StoreIo moved = new StoreIo(stores, settings);
    moved.writtenAt = from.replaceFirst("/*$", "/");
    moved.movedTo = to.replaceFirst("/*$", "/");
    return moved;
  }

  /** An absolute path on this machine, or a store's URL without settings. */
  public String resolve(String location) {
    String place =
        location.startsWith(writtenAt)
            ? movedTo + location.substring(writtenAt.length())
            : location;
    // Iceberg's paths are never percent-encoded.
    String path = place.replaceFirst("^file:(//[^/]*)?", "").replaceFirst("^s3n:", "s3a:");
    return URL.matcher(path).matches()
        ? path
        : Path.of(path).toAbsolutePath().normalize().toString();
  }

  /** With the store's settings; null for a file on this machine. */
  public @Nullable StoreUrl url(String location) {
    return withSettings(resolve(location));
  }

  private @Nullable StoreUrl withSettings(String path) {
    Matcher parts = URL.matcher(path);
    if (!parts.matches()) {
      return null;
    }
    StoreUrl bare = new StoreUrl(parts.group(1), parts.group(2), parts.group(3), "");
    return new StoreUrl(bare.scheme(), bare.bucket(), bare.key(), settings.query(bare));
  }

  /** The names of the files in a folder; none if it is missing. */
  public List<String> names(String folder) {
    StoreUrl url = url(folder);
    if (url != null) {
      return stores.bucket(url).listLevel(url.folderPrefix()).objects().stream()
          .map(object -> object.key().substring(url.folderPrefix().length()))
          .toList();
    }
    try {
      Path path = Path.of(resolve(folder));
      return Files.isDirectory(path)
          ? Disk.children(path).stream().map(Disk::name).toList()
          : List.of();
    } catch (IOException e) {
      throw LoadException.ofFile(
          ErrorCode.SOURCE_FAILED, "cannot list " + Texts.printable(folder), e);
    }
  }

  /** Moves a file to its place, for good. */
  public void place(Path file, String location) {
    written.add(location);
    StoreUrl url = url(location);
    try {
      if (url != null) {
        stores.bucket(url).upload(file, url.key());
        Files.delete(file);
        return;
      }
      Path path = Path.of(resolve(location));
      List<Path> made = Disk.missing(path);
      Permissions.copyFromNeighbour(path, file);
      Files.createDirectories(requireNonNull(path.getParent()));
      Disk.sync(Files.move(file, path));
      for (Path name : made) {
        Disk.sync(requireNonNull(name.getParent()));
      }
    } catch (IOException e) {
      throw Disk.failure(location, e);
    }
  }

  /** Removes, as far as it can, every file that was written or placed through this. */
  public void discardWritten() {
    try {
      List.copyOf(written).forEach(this::deleteFile);
    } catch (LoadException e) {
      // No snapshot lists them.
    }
  }

  @Override
  public void deleteFile(String location) {
    // The library tidies up only what it has made, and nothing else may go.
    if (!written.remove(location)) {
      return;
    }
    StoreUrl url = url(location);
    if (url != null) {
      stores.bucket(url).delete(url.key());
      return;
    }
    try {
      Files.deleteIfExists(Path.of(resolve(location)));
    } catch (IOException e) {
      throw Disk.failure(location, e);
    }
  }

  @Override
  public InputFile newInputFile(String location) {
    return new StoreInput(location, resolve(location), files);
  }

  @Override
  public OutputFile newOutputFile(String location) {
    return new OutputFile() {
      @Override
      public PositionOutputStream create() {
        // The library's names hold a UUID.
        return createOrOverwrite();
      }

      @Override
      public PositionOutputStream createOrOverwrite() {
        return new Output(location);
      }

      @Override
      public String location() {
        return location;
      }

      @Override
      public InputFile toInputFile() {
        return newInputFile(location);
      }
    };
  }

  @Override
  public Map<String, String> properties() {
    return Map.of();
  }

  @Override
  public void setCredentials(List<StorageCredential> credentials) {
    settings.credentials(credentials);
  }

  @Override
  public List<StorageCredential> credentials() {
    return settings.credentials();
  }

  /** A manifest, which is placed once it is whole. */
  private final class Output extends PositionOutputStream {
    private final String location;
    private final Path file =
        stores.context().scratch().get().resolve("iceberg-" + UUID.randomUUID());
    private final OutputStream bytes;
    private long position;
    private boolean closed;

    Output(String location) {
      this.location = location;
      try {
        bytes = new BufferedOutputStream(Files.newOutputStream(file));
      } catch (IOException e) {
        throw Disk.failure(file, e);
      }
    }

    @Override
    public long getPos() {
      return position;
    }

    @Override
    public void write(int value) throws IOException {
      bytes.write(value);
      position++;
    }

    @Override
    public void write(byte[] values, int offset, int length) throws IOException {
      bytes.write(values, offset, length);
      position += length;
    }

    @Override
    public void close() throws IOException {
      if (!closed) {
        closed = true;
        bytes.close();
        place(file, location);
      }
    }
  }
}
