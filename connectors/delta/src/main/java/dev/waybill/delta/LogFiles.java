package dev.waybill.delta;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.storage.StoredObject;
import dev.waybill.files.table.TableStore;
import io.delta.kernel.engine.FileReadRequest;
import io.delta.kernel.engine.FileSystemClient;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import java.io.ByteArrayInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A table's log, as Kernel sees it: listed once, and under a made-up root, so that no real path has
 * to pass through Kernel's URIs.
 */
final class LogFiles implements FileSystemClient {
  static final String ROOT = "delta:/table";

  private static final String LOG = "_delta_log/";

  private final DeltaLocation folder;
  private final NavigableMap<String, FileStatus> files = new TreeMap<>();

  /** Spares a request for each file in a store. */
  private final Map<String, StoredObject> objects = new HashMap<>();

  LogFiles(DeltaLocation folder) {
    this.folder = folder;
    String log = folder.path() + LOG;
    if (TableStore.isRemote(log)) {
      String prefix = TableStore.url(log).key();
      for (StoredObject object : folder.store().bucket(log).listLevel(prefix).objects()) {
        Instant modified = requireNonNullElse(object.modified(), Instant.EPOCH);
        objects.put(add(object.key().substring(prefix.length()), object.size(), modified), object);
      }
    } else {
      listLocally(Path.of(log));
    }
  }

  private void listLocally(Path log) {
    try (Stream<Path> entries = Files.list(log)) {
      for (Path file : entries.toList()) {
        try {
          BasicFileAttributes about = Files.readAttributes(file, BasicFileAttributes.class);
          add(
              String.valueOf(file.getFileName()),
              about.size(),
              about.lastModifiedTime().toInstant());
        } catch (NoSuchFileException e) {
          // A writer's temporary file.
        }
      }
    } catch (NoSuchFileException | NotDirectoryException e) {
      // Kernel finds no table.
    } catch (IOException e) {
      throw LoadException.ofFile(ErrorCode.SOURCE_FAILED, "cannot list the log of " + folder, e);
    }
  }

  /**
   * Leaves out {@code _last_checkpoint}, a hint that may be stale and that the listing makes
   * needless.
   */
  private String add(String name, long size, Instant modified) {
    String path = ROOT + "/" + LOG + name;
    if (name.matches("\\d{20}\\.[\\w.-]+")) {
      files.put(path, FileStatus.of(path, size, modified.toEpochMilli()));
    }
    return path;
  }

  /** The real path of one that Kernel names. */
  String real(String path) {
    return folder.path() + path.substring(ROOT.length() + 1);
  }

  InputStream open(String path) throws IOException {
    getFileStatus(path);
    StoredObject object = objects.get(path);
    return object == null
        ? Files.newInputStream(Path.of(real(path)))
        : folder.store().bucket(folder.path()).read(object);
  }

  @Override
  public CloseableIterator<FileStatus> listFrom(String path) {
    return Utils.toCloseableIterator(files.tailMap(path).values().iterator());
  }

  @Override
  public FileStatus getFileStatus(String path) throws FileNotFoundException {
    FileStatus status = files.get(path);
    if (status == null) {
      throw new FileNotFoundException(real(path));
    }
    return status;
  }

  @Override
  public String resolvePath(String path) {
    return path;
  }

  @Override
  public CloseableIterator<ByteArrayInputStream> readFiles(
      CloseableIterator<FileReadRequest> requests) {
    throw LogEngine.notForPlanning();
  }

  @Override
  public boolean mkdirs(String path) {
    throw LogEngine.notForPlanning();
  }

  @Override
  public boolean delete(String path) {
    throw LogEngine.notForPlanning();
  }

  @Override
  public void copyFileAtomically(String from, String to, boolean overwrite) {
    throw LogEngine.notForPlanning();
  }
}
