package dev.waybill.api.storage;

import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.Texts;
import dev.waybill.api.storage.StoreClient.Page;
import dev.waybill.api.storage.StoreClient.Upload;
import dev.waybill.api.storage.StoreException.Kind;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One bucket, or one URL of a web server. Safe to use from any thread. Keys are whole keys within
 * the bucket, as {@link StoreUrl#key} is. Requests are retried within bounds; then they, and the
 * streams too, throw {@link LoadException} with a cause and a remedy, and without secrets.
 */
public final class ObjectStore implements AutoCloseable {
  private static final int LARGEST_PAGE = 1000;

  /** A read that has to wait costs a change of threads, so it should not be a small one. */
  private static final int SMALLEST_READ = 64 << 10;

  private final StoreUrl url;
  private final StoreClient client;
  private final Retries retries;
  private final AtomicBoolean unansweredUpload;
  private @Nullable StoreUrl portable;

  private ObjectStore(
      StoreUrl url, StoreClient client, Retries retries, AtomicBoolean unansweredUpload) {
    this.unansweredUpload = unansweredUpload;
    this.url = url;
    this.client = client;
    this.retries = retries;
  }

  /** Whether a module on the class path opens this location. Loads no SDK. */
  public static boolean serves(Location location) {
    return location.afterScheme().startsWith("//") && connector(location.scheme()).isPresent();
  }

  /** Opens the URL's bucket with the URL's settings. */
  public static ObjectStore open(StoreUrl url, Cancellation cancellation) {
    return open(url, null, cancellation);
  }

  private static ObjectStore open(
      StoreUrl url, @Nullable Renewal renewal, Cancellation cancellation) {
    StoreConnector connector =
        connector(url.scheme())
            .orElseThrow(
                () ->
                    new LoadException(
                        ErrorCode.UNSUPPORTED_LOCATION,
                        "nothing here opens %s; add the store's module to the class path"
                            .formatted(url)));
    StoreUrl server = url.isWeb() ? url : url.withKey("");
    Retries retries =
        new Retries(
            server.toString(), url.number("retries", 0, 100, Retries.DEFAULT), cancellation);
    return new ObjectStore(
        url,
        renewal == null ? connector.open(url) : new RenewingClient(connector, renewal),
        retries,
        new AtomicBoolean());
  }

  private static Optional<StoreConnector> connector(String scheme) {
    return ServiceLoader.load(StoreConnector.class, ObjectStore.class.getClassLoader()).stream()
        .map(ServiceLoader.Provider::get)
        .filter(connector -> connector.schemes().contains(scheme))
        .findFirst();
  }

  /** The URL that this was opened with. */
  public StoreUrl url() {
    return url;
  }

  /**
   * This store for a commit or for cleaning up, which a cancellation stops only if the store is
   * silent.
   */
  public ObjectStore uncancellable() {
    return new ObjectStore(url, client, retries.uncancellable(), unansweredUpload);
  }

  /** The object's current version; null if there is none, which may mean a missing bucket too. */
  public @Nullable StoredObject stat(String key) {
    try {
      return retries.send(() -> client.stat(key));
    } catch (IOException e) {
      if (is(e, Kind.NO_OBJECT)) {
        return null;
      }
      throw failure(Action.READ, key, e);
    }
  }

  /**
   * The objects at any depth whose keys start with the prefix, in the order of their keys, fetched
   * page by page. Markers of folders are left out.
   */
  public Stream<StoredObject> list(String prefix) {
    return pages(prefix, true).flatMap(ObjectStore::objects);
  }

  /**
   * What a listing finds before the next slash.
   *
   * @param folders whole prefixes, each with its slash
   */
  public record Level(List<StoredObject> objects, List<String> folders) {}

  /** As {@link #list}, without entering folders. */
  public Level listLevel(String prefix) {
    List<Page> pages = pages(prefix, false).toList();
    return new Level(
        pages.stream().flatMap(ObjectStore::objects).toList(),
        pages.stream().flatMap(page -> page.folders().stream()).distinct().toList());
  }

  private static Stream<StoredObject> objects(Page page) {
    return page.objects().stream().filter(object -> !object.key().endsWith("/"));
  }

  private Stream<Page> pages(String prefix, boolean deep) {
    return Stream.iterate(
        page(prefix, deep, null),
        Objects::nonNull,
        page -> page.next() == null ? null : page(prefix, deep, page.next()));
  }

  private Page page(String prefix, boolean deep, @Nullable String token) {
    int size = url.number("page_size", 1, LARGEST_PAGE, LARGEST_PAGE);
    try {
      return retries.send(() -> client.list(prefix, deep, size, token));
    } catch (IOException e) {
      throw failure(Action.LIST, prefix, e);
    }
  }

  /** All of this version's bytes, as {@link #read(StoredObject, long, long)} gives them. */
  public InputStream read(StoredObject object) {
    return stream(object, 0, object.size());
  }

  /**
   * Exactly these bytes of exactly this version. The stream, which is for one thread, connects at
   * its first read, goes on from its offset after a broken connection, and refuses an object that
   * has changed. Closing it early does not download the rest.
   */
  public InputStream read(StoredObject object, long offset, long length) {
    Objects.checkFromIndexSize(offset, length, object.size());
    return stream(object, offset, offset + length);
  }

  private InputStream stream(StoredObject object, long start, long end) {
    InputStream bytes =
        new ResumingStream(
            client,
            retries,
            object,
            start,
            end,
            e ->
                is(e, Kind.CONDITION_FAILED) || is(e, Kind.NO_OBJECT)
                    ? changed(object)
                    : failure(Action.READ, object.key(), e));
    return end == start
        ? bytes
        : new BufferedInputStream(
            bytes, (int) Math.min(SMALLEST_READ, end < 0 ? SMALLEST_READ : end - start));
  }

  /** Throws if this is no longer the object's current version. */
  public void verifyUnchanged(StoredObject object) {
    StoredObject now = stat(object.key());
    if (now == null || now.size() != object.size() || !now.version().equals(object.version())) {
      throw changed(object);
    }
  }

  private LoadException changed(StoredObject object) {
    return new LoadException(
        ErrorCode.SOURCE_FAILED,
        url.withKey(object.key())
            + " changed while it was being read; load it when it is complete");
  }

  /**
   * Stores a file, a large one in parts. Readers see the old object or the whole new one. After a
   * failure or a cancellation no parts stay behind; the object may exist if the last reply was
   * lost.
   */
  public void upload(Path file, String key) {
    upload(file, key, false, null);
  }

  /** As {@link #upload}, but returns false and changes nothing if the key is taken. Atomic. */
  public boolean uploadIfAbsent(Path file, String key) {
    return upload(file, key, true, null);
  }

  /**
   * As {@link #upload}, but returns false and changes nothing if the object has changed or gone.
   * Atomic in a store that heeds conditions on writes.
   */
  public boolean uploadIfUnchanged(Path file, StoredObject old) {
    return upload(file, old.key(), false, old.version());
  }

  private boolean upload(
      Path file, String key, boolean onlyIfAbsent, @Nullable String onlyIfVersion) {
    String id = UUID.randomUUID().toString();
    try {
      try {
        client.upload(
            new Upload(file, Files.size(file), key, onlyIfAbsent, onlyIfVersion, id),
            retries.onSilence(() -> unansweredUpload.set(true)));
        return true;
      } catch (StoreException e) {
        if (e.kind() != Kind.CONDITION_FAILED && e.kind() != Kind.NO_OBJECT) {
          throw e;
        }
        // A repeated request fails in this way if only the reply to the first one was lost.
        if (id.equals(uploadId(key))) {
          return true;
        }
        if (onlyIfVersion != null || (onlyIfAbsent && e.kind() == Kind.CONDITION_FAILED)) {
          return false;
        }
        throw e;
      }
    } catch (IOException e) {
      throw failure(Action.WRITE, key, e);
    }
  }

  /** Whether a request of an upload was given up unanswered, so that its object may yet appear. */
  public boolean hasUnansweredUpload() {
    return unansweredUpload.get();
  }

  private String uploadId(String key) throws IOException {
    try {
      return retries.uncancellable().send(() -> Objects.toString(client.uploadId(key), ""));
    } catch (StoreException e) {
      if (e.kind() == Kind.NO_OBJECT) {
        return "";
      }
      throw e;
    }
  }

  /** Removes an object if it is there, even after a cancellation. */
  public void delete(String key) {
    try {
      retries
          .uncancellable()
          .send(
              () -> {
                client.delete(key);
                return key;
              });
    } catch (IOException e) {
      if (!is(e, Kind.NO_OBJECT)) {
        throw failure(Action.DELETE, key, e);
      }
    }
  }

  /** The endpoint and the credentials in use. Hand them on only when the user has asked for it. */
  public StoreAccess access() {
    try {
      return retries.send(client::access);
    } catch (IOException e) {
      throw failure(Action.READ, url.key(), e);
    }
  }

  /** The URL by which a cluster's tasks open this store. It may hold secrets. */
  public synchronized StoreUrl portableUrl() {
    if (portable == null) {
      portable = url.isWeb() ? url : PortableUrl.of(url, access(), System.getenv());
    }
    return portable;
  }

  private static boolean is(IOException failure, Kind kind) {
    return failure instanceof StoreException store && store.kind() == kind;
  }

  private enum Action {
    READ("read", ErrorCode.SOURCE_FAILED),
    LIST("list", ErrorCode.SOURCE_FAILED),
    WRITE("write", ErrorCode.TARGET_FAILED),
    DELETE("delete", ErrorCode.TARGET_FAILED);

    final String verb;
    final ErrorCode code;

    Action(String verb, ErrorCode code) {
      this.verb = verb;
      this.code = code;
    }
  }

  private LoadException failure(Action action, String key, IOException failure) {
    String place = "cannot " + action.verb + " " + url.withKey(key);
    if (!(failure instanceof StoreException store)) {
      return LoadException.ofFile(action.code, place, failure);
    }
    String message = place + ": " + Texts.printable(String.valueOf(store.getMessage()));
    return switch (store.kind()) {
      case TRANSIENT -> new LoadException(action.code, message + "; try again later", store);
      case UNREACHABLE ->
          new LoadException(
              ErrorCode.CONNECTION_FAILED,
              message
                  + "; check the "
                  + (url.isWeb() || url.isSftp() ? "URL" : "endpoint")
                  + " and the network",
              store);
      case DENIED ->
          new LoadException(ErrorCode.ACCESS_DENIED, message + "; " + client.accessRemedy(), store);
      case NO_BUCKET ->
          new LoadException(
              action.code == ErrorCode.SOURCE_FAILED ? ErrorCode.SOURCE_NOT_FOUND : action.code,
              message + "; check its name and the endpoint, or create it",
              store);
      case NO_OBJECT, CONDITION_FAILED, OTHER -> new LoadException(action.code, message, store);
    };
  }

  @Override
  public void close() {
    client.close();
  }

  /** A store that stays open until a load or a task ends, and is opened only once for it. */
  public static ObjectStore shared(LoadContext context, StoreUrl url) {
    return context.shared(
        url, ObjectStore.class, () -> context.own(open(url, context.cancellation())));
  }

  /** The same for a store whose credentials are renewed. */
  public static ObjectStore shared(LoadContext context, Renewal renewal) {
    StoreUrl url = renewal.current();
    return context.shared(
        List.of(Renewal.class, url),
        ObjectStore.class,
        () -> context.own(open(url, renewal, context.cancellation())));
  }
}
