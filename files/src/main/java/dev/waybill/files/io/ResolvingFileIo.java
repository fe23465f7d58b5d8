package dev.waybill.files.io;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.storage.ObjectStore;
import dev.waybill.api.storage.Renewal;
import dev.waybill.api.storage.StoreUrl;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Serves any path, by handing it to this machine's disks or to its bucket. A bucket is opened when
 * it is first used, with the settings that are known for it by then.
 */
public final class ResolvingFileIo implements FileIo {
  private final LoadContext context;
  private final @Nullable Function<StoreUrl, Renewal> otherSettings;

  /** The settings and the open store of each bucket, by its canonical URL. */
  private final Map<String, String> settings;

  private final Map<String, ObjectStore> buckets;
  private final boolean cancellable;

  public ResolvingFileIo(LoadContext context) {
    this(context, null, new ConcurrentHashMap<>(), new ConcurrentHashMap<>(), true);
  }

  /**
   * For a table whose catalog knows how to reach its files.
   *
   * @param settings tells how to reach a URL's bucket, unless {@link #adopt} was told
   */
  public ResolvingFileIo(LoadContext context, Function<StoreUrl, Renewal> settings) {
    this(context, settings, new ConcurrentHashMap<>(), new ConcurrentHashMap<>(), true);
  }

  private ResolvingFileIo(
      LoadContext context,
      @Nullable Function<StoreUrl, Renewal> otherSettings,
      Map<String, String> settings,
      Map<String, ObjectStore> buckets,
      boolean cancellable) {
    this.context = context;
    this.otherSettings = otherSettings;
    this.settings = settings;
    this.buckets = buckets;
    this.cancellable = cancellable;
  }

  static ResolvingFileIo of(List<StoreUrl> buckets, LoadContext context) {
    ResolvingFileIo io = new ResolvingFileIo(context);
    buckets.forEach(url -> io.settings.put(bucketName(url), url.query()));
    return io;
  }

  private static String bucketName(StoreUrl url) {
    return url.withKey("").canonical();
  }

  /**
   * Turns what a user wrote into a path: an absolute one, or a URL without settings. Those are
   * remembered, and serve the URL's whole bucket.
   */
  public String adopt(String given) {
    if (!FilePaths.isRemote(given)) {
      String scheme = Location.of(given).scheme();
      if (scheme.matches("s3a?|gc?s|az|azure|abfss?|sftp|https?")) {
        // It would otherwise become a local folder of that name.
        throw new LoadException(
            ErrorCode.UNSUPPORTED_LOCATION,
            "%s lacks a slash; write it as %s://BUCKET/FOLDER/"
                .formatted(Location.of(given), scheme));
      }
      return FilePaths.of(FilePaths.absolute(given));
    }
    StoreUrl url = StoreUrl.parse(Location.of(given));
    if (url.isWeb()) {
      throw new LoadException(
          ErrorCode.UNSUPPORTED_LOCATION,
          url
              + " is on a web server, where a table cannot keep files; name a folder or an object store");
    }
    if (!url.query().isEmpty()) {
      settings.put(bucketName(url), url.query());
    }
    return url.canonical();
  }

  /** The open bucket of a remote path, for what only a store has, such as its credentials. */
  ObjectStore bucket(String path) {
    StoreUrl url = FilePaths.url(path);
    String name = bucketName(url);
    ObjectStore store =
        otherSettings == null || settings.containsKey(name)
            ? ObjectStore.shared(
                context,
                new StoreUrl(url.scheme(), url.bucket(), "", settings.getOrDefault(name, "")))
            : ObjectStore.shared(context, otherSettings.apply(url));
    buckets.put(name, store);
    return cancellable ? store : store.uncancellable();
  }

  private FileIo resolve(String path) {
    return FilePaths.isRemote(path)
        ? new ObjectFileIo(bucket(path), context)
        : new LocalFileIo(context);
  }

  @Override
  public @Nullable StoredFile stat(String path) {
    return resolve(path).stat(path);
  }

  @Override
  public List<StoredFile> list(String folder) {
    return resolve(folder).list(folder);
  }

  @Override
  public Children children(String folder) {
    return resolve(folder).children(folder);
  }

  @Override
  public void put(Path file, String path) {
    resolve(path).put(file, path);
  }

  @Override
  public void putAll(Map<Path, String> files) {
    Map<String, Map<Path, String>> byStore = new HashMap<>();
    files.forEach(
        (file, path) ->
            byStore
                .computeIfAbsent(
                    FilePaths.isRemote(path) ? bucketName(FilePaths.url(path)) : "",
                    store -> new HashMap<>())
                .put(file, path));
    byStore.values().forEach(some -> resolve(some.values().iterator().next()).putAll(some));
  }

  @Override
  public void delete(String path) {
    resolve(path).delete(path);
  }

  @Override
  public ResolvingFileIo uncancellable() {
    return new ResolvingFileIo(context, otherSettings, settings, buckets, false);
  }

  @Override
  public Portable portable(Collection<String> paths) {
    paths.stream().filter(FilePaths::isRemote).forEach(this::bucket);
    return new Portable(buckets.values().stream().map(ObjectStore::portableUrl).toList());
  }
}
