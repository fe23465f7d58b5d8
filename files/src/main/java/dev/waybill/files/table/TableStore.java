package dev.waybill.files.table;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.Texts;
import dev.waybill.api.storage.ObjectStore;
import dev.waybill.api.storage.StoreUrl;
import dev.waybill.api.storage.StoredObject;
import dev.waybill.files.format.InputFile;
import dev.waybill.files.format.LocalCopy;
import dev.waybill.files.format.PlainFile;
import dev.waybill.files.format.Ranges;
import dev.waybill.files.format.parquet.PageChecksums;
import dev.waybill.files.io.ObjectFile;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Reaches a table's files by their paths: local, or in an object store. Thread-safe. */
public class TableStore implements AutoCloseable {
  private final LoadContext context;
  private final Map<String, String> settings = new ConcurrentHashMap<>();
  private final Map<String, ObjectStore> buckets = new ConcurrentHashMap<>();
  private final Set<Path> verified = ConcurrentHashMap.newKeySet();

  public TableStore(LoadContext context) {
    this.context = context;
  }

  /** A store that opens these buckets with their URLs' settings. */
  public static TableStore of(List<StoreUrl> buckets, LoadContext context) {
    TableStore store = new TableStore(context);
    buckets.forEach(url -> store.settings.put(url.withKey("").canonical(), url.query()));
    return store;
  }

  /** For another process: the buckets of these paths, and any others that are open. */
  List<StoreUrl> portable(List<String> paths) {
    return Stream.concat(
            paths.stream().filter(TableStore::isRemote).map(this::bucket).toList().stream(),
            buckets.values().stream())
        .distinct()
        .map(ObjectStore::portableUrl)
        .toList();
  }

  public static boolean isRemote(String path) {
    Location location = Location.of(path);
    return !location.scheme().isEmpty() && location.afterScheme().startsWith("//");
  }

  public static String asFolder(String path) {
    return path.isEmpty() || path.endsWith("/") ? path : path + "/";
  }

  public static Path absolute(String path) {
    return Path.of(
            path.startsWith("~/") ? System.getProperty("user.home") + path.substring(1) : path)
        .toAbsolutePath()
        .normalize();
  }

  /** A path as a table stores it. A URL's settings are not stored, but serve its whole bucket. */
  public String adopt(String given) {
    if (!isRemote(given)) {
      String scheme = Location.of(given).scheme();
      if (scheme.matches("s3a?|gc?s|az|azure|abfss?|https?")) {
        // It would otherwise become a local folder of that name.
        throw new LoadException(
            ErrorCode.UNSUPPORTED_LOCATION,
            "%s lacks a slash; write it as %s://BUCKET/FOLDER/"
                .formatted(Location.of(given), scheme));
      }
      return absolute(given).toString().replace(File.separatorChar, '/');
    }
    StoreUrl url = StoreUrl.parse(Location.of(given));
    if (url.isWeb()) {
      throw new LoadException(
          ErrorCode.UNSUPPORTED_LOCATION,
          url
              + " is on a web server, where a table cannot keep files; name a folder or an object store");
    }
    if (!url.query().isEmpty()) {
      settings.put(url.withKey("").canonical(), url.query());
    }
    return url.canonical();
  }

  public static StoreUrl url(String path) {
    // A stored path has no settings, whatever its key holds.
    StoreUrl url = StoreUrl.parse(Location.of(path));
    return url.query().isEmpty() ? url : url.withKey(url.key() + "?" + url.query());
  }

  /** The open bucket of a remote path. It is closed with this. */
  public ObjectStore bucket(String path) {
    StoreUrl url = url(path);
    return buckets.computeIfAbsent(
        url.withKey("").canonical(),
        name ->
            ObjectStore.open(
                new StoreUrl(url.scheme(), url.bucket(), "", settings.getOrDefault(name, "")),
                context.cancellation()));
  }

  /** The object at a remote path, which must exist. */
  public StoredObject stat(String path) {
    StoredObject object = bucket(path).stat(url(path).key());
    if (object == null) {
      throw missing(path);
    }
    return object;
  }

  /** The file at a path, which must exist. Nothing is downloaded until it is read. */
  public InputFile file(String path) {
    if (isRemote(path)) {
      return new PlainFile(new ObjectFile(bucket(path), stat(path), context), context);
    }
    Path file = absolute(path);
    if (!Files.isRegularFile(file)) {
      throw missing(path);
    }
    return new LocalCopy(path, file);
  }

  /**
   * A local copy of a Parquet file that may be read again and again, with its checksums verified.
   */
  public Path verifiedParquet(String path) {
    LocalCopy copy = LocalCopy.of(file(path));
    if (!verified.contains(copy.local())) {
      PageChecksums.verify(List.of(copy), context);
      verified.add(copy.local());
    }
    return copy.local();
  }

  /** Some bytes of a file, which must exist; fewer if it ends before them. */
  public byte[] read(String path, long offset, int length) {
    InputFile file = file(path);
    long start = Math.min(offset, file.size());
    int count = (int) Math.min(length, file.size() - start);
    try (InputStream bytes = Ranges.of(file).open(start, count)) {
      return bytes.readNBytes(count);
    } catch (IOException e) {
      throw LoadException.ofFile(
          ErrorCode.SOURCE_FAILED, "cannot read " + Texts.printable(path), e);
    }
  }

  /** The refusal of a file that the table lists and that is not there. */
  protected LoadException missing(String path) {
    return new LoadException(
        ErrorCode.SOURCE_NOT_FOUND,
        "the table's file %s is missing; if cleaning up has removed it, read a later version, else put it back from a backup"
            .formatted(Texts.printable(path)));
  }

  @Override
  public void close() {
    buckets.values().forEach(ObjectStore::close);
  }
}
