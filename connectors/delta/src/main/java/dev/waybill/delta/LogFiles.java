package dev.waybill.delta;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.waybill.files.io.FilePaths;
import dev.waybill.files.io.StoredFile;
import io.delta.kernel.engine.FileReadRequest;
import io.delta.kernel.engine.FileSystemClient;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import java.io.ByteArrayInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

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
  private final Map<String, StoredFile> stored = new HashMap<>();

  LogFiles(DeltaLocation folder) {
    this.folder = folder;
    for (StoredFile file : folder.store().io().children(folder.path() + LOG).files()) {
      String name = FilePaths.lastStep(file.name());
      // This leaves out _last_checkpoint, a hint that may be stale and that the listing replaces.
      if (name.matches("\\d{20}\\.[\\w.-]+")) {
        String path = ROOT + "/" + LOG + name;
        Instant modified = requireNonNullElse(file.modified(), Instant.EPOCH);
        files.put(path, FileStatus.of(path, file.size(), modified.toEpochMilli()));
        stored.put(path, file);
      }
    }
  }

  /** The real path of one that Kernel names. */
  String real(String path) {
    return folder.path() + path.substring(ROOT.length() + 1);
  }

  InputStream open(String path) throws IOException {
    getFileStatus(path);
    return requireNonNull(stored.get(path)).open();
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
