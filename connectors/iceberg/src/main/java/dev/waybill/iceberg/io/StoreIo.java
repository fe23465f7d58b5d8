package dev.waybill.iceberg.io;

import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.files.disk.Disk;
import dev.waybill.files.io.FilePaths;
import dev.waybill.files.io.ResolvingFileIo;
import dev.waybill.files.table.TableStore;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.io.StorageCredential;
import org.apache.iceberg.io.SupportsStorageCredentials;
import org.apache.iceberg.types.Type;

/** A table's files, on this machine or in a store, as Iceberg's library reaches them. */
public final class StoreIo implements FileIO, SupportsStorageCredentials {
  private static final Pattern URL = Pattern.compile("\\w{2,}://[^/].*", Pattern.DOTALL);

  private final transient LoadContext context;
  private final transient StoreSettings settings;
  private final Set<String> written = ConcurrentHashMap.newKeySet();
  private final transient TableStore files;
  private String writtenAt = "";
  private String movedTo = "";
  private volatile boolean fixedPartitions;

  public StoreIo(LoadContext context, StoreSettings settings) {
    this.context = context;
    this.settings = settings;
    files = new TableStore(new ResolvingFileIo(context, settings::of), context);
  }

  /** The same files as the engine reaches them, by paths that are {@link #resolve}d. */
  public TableStore files() {
    return files;
  }

  public static StoreIo of(Table table) {
    return (StoreIo) table.io();
  }

  /** Has credentials that run out replaced by those with which a table comes. */
  public void renewFrom(Supplier<Table> table) {
    settings.renewFrom(() -> of(table.get()).settings);
  }

  /** Prepares for a table's manifests, and returns the table. */
  public static BaseTable prepare(BaseTable table) {
    of(table).fixedPartitions |=
        table.specs().values().stream()
            .flatMap(spec -> spec.partitionType().fields().stream())
            .anyMatch(field -> field.type().typeId() == Type.TypeID.FIXED);
    return table;
  }

  /** The same files, with those of one folder looked for in another. */
  public StoreIo moved(String from, String to) {
    StoreIo moved = new StoreIo(context, settings);
    moved.writtenAt = plain(from).replaceFirst("/*$", "/");
    moved.movedTo = plain(to).replaceFirst("/*$", "/");
    return moved;
  }

  /** An absolute path on this machine, or a store's URL without settings. */
  public String resolve(String location) {
    String stated = plain(location);
    String path =
        stated.startsWith(writtenAt) ? movedTo + stated.substring(writtenAt.length()) : stated;
    return URL.matcher(path).matches()
        ? path
        : Path.of(path).toAbsolutePath().normalize().toString();
  }

  /** One spelling of a place, as a table's location and its files' may differ in theirs. */
  private static String plain(String location) {
    // Iceberg's paths are never percent-encoded.
    return location
        .replaceFirst("^file:(//[^/]*)?", "")
        .replaceFirst("^s3n:", "s3a:")
        .replaceFirst("^(\\./+)+(?=.)", "");
  }

  /** The names of the files in a folder; none if it is missing. */
  public List<String> names(String folder) {
    return files.io().children(FilePaths.asFolder(resolve(folder))).files().stream()
        .map(file -> FilePaths.lastStep(file.name()))
        .toList();
  }

  /** Moves local files to their locations, for good. */
  public void place(Map<Path, String> locations) {
    written.addAll(locations.values());
    Map<Path, String> paths = new LinkedHashMap<>();
    locations.forEach((file, location) -> paths.put(file, resolve(location)));
    files.io().putAll(paths);
  }

  /** Counts a file that a task of this load has placed as one that was written through this. */
  public void own(String location) {
    written.add(location);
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
    if (written.remove(location)) {
      files.io().delete(resolve(location));
    }
  }

  @Override
  public InputFile newInputFile(String location) {
    return new StoreInput(location, resolve(location), files);
  }

  @Override
  public InputFile newInputFile(ManifestFile manifest) {
    InputFile stored = FileIO.super.newInputFile(manifest);
    return fixedPartitions ? FixedAsBytes.readable(stored) : stored;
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
    private final Path file = context.scratch().get().resolve("iceberg-" + UUID.randomUUID());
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
        place(Map.of(file, location));
      }
    }
  }
}
