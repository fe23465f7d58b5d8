package dev.waybill.files.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.LoadContext;
import dev.waybill.api.concurrent.Threads;
import dev.waybill.api.storage.ObjectStore;
import dev.waybill.api.storage.StoreUrl;
import dev.waybill.api.storage.StoredObject;
import dev.waybill.files.format.InputFile;
import dev.waybill.files.format.PortableFile;
import dev.waybill.files.format.Ranges;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One version of an object in a store or on a web server. */
final class RemoteFile implements StoredFile {
  /** Planning opens a file several times, and mostly for no more than this. */
  private static final int HEAD_BYTES = 128 << 10;

  private static final int REQUESTS_AT_ONCE = 16;

  /** The parameters with which the stores and their caches sign a link. */
  private static final Pattern SIGNING =
      Pattern.compile(
          "(?i)(x-(amz|goog)-[\\w-]+|expires|signature|policy|key-pair-id|awsaccesskeyid|googleaccessid|token|sig|s[eprtv]|spr|sk(oid|tid|[tesv]))=");

  private final ObjectStore store;
  private final StoredObject object;
  private final Downloads downloads;
  private final String name;
  private byte @Nullable [] head;

  RemoteFile(ObjectStore store, StoredObject object, Downloads downloads) {
    this.store = store;
    this.object = object;
    this.downloads = downloads;
    name = store.url().withKey(object.key()).canonical();
  }

  /** Fetches the first bytes of the remote ones among these files, many at a time. */
  static void prefetch(List<ListedFile> files) {
    forEachRemote(files, RemoteFile::head);
  }

  /** Throws if any of these files, remote or not, has changed. */
  static void verifyUnchanged(List<ListedFile> files) {
    files.stream()
        .map(ListedFile::file)
        .filter(file -> !(file instanceof RemoteFile))
        .forEach(StoredFile::verifyUnchanged);
    forEachRemote(files, RemoteFile::verifyUnchanged);
  }

  private static void forEachRemote(List<ListedFile> files, Consumer<RemoteFile> request) {
    List<RemoteFile> remote =
        files.stream()
            .map(ListedFile::file)
            .filter(RemoteFile.class::isInstance)
            .map(RemoteFile.class::cast)
            .toList();
    Threads.forEach("request", remote, REQUESTS_AT_ONCE, request);
  }

  ObjectStore store() {
    return store;
  }

  StoredObject object() {
    return object;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public long size() {
    return object.size();
  }

  @Override
  public String version() {
    return object.size() + " " + object.version();
  }

  /**
   * One name may stand for two objects: at two endpoints, or with two query strings. A target may
   * store this, so it holds only a digest of them, and a link that is signed anew stays the same.
   */
  @Override
  public Object identity() {
    String setting =
        Stream.of(store.url().query().split("&", -1))
            .filter(
                part ->
                    store.url().isWeb()
                        ? !SIGNING.matcher(part).lookingAt()
                        : part.matches("(endpoint|account)=.*"))
            .collect(Collectors.joining("&"));
    return setting.isEmpty() ? name : name + "#" + UUID.nameUUIDFromBytes(setting.getBytes(UTF_8));
  }

  @Override
  public InputStream open() {
    return ReadAhead.of(store, object, head(), downloads);
  }

  private synchronized byte[] head() {
    if (head == null) {
      int length = (int) Math.min(HEAD_BYTES, object.size());
      try (InputStream start = store.read(object, 0, downloads.reserve(length) ? length : 0)) {
        head = start.readAllBytes();
      } catch (IOException e) {
        throw LocalFile.unreadable(name, e);
      }
    }
    return head;
  }

  @Override
  public @Nullable Ranges ranges() {
    return object.ranged() && object.isPinned()
        ? (offset, length) -> store.read(object, offset, length)
        : null;
  }

  @Override
  public @Nullable Path path() {
    return null;
  }

  @Override
  public void verifyUnchanged() {
    store.verifyUnchanged(object);
  }

  /** Every request has named the version. */
  @Override
  public void verifyRead() {}

  @Override
  public PortableFile portable() {
    return new Address(store.portableUrl(), object);
  }

  private record Address(StoreUrl store, StoredObject object) implements PortableFile {
    @Override
    public InputFile open(LoadContext context) {
      Downloads downloads =
          context.shared(
              Downloads.class, Downloads.class, () -> context.own(new Downloads(context)));
      return new UnpackedFile(
          ListedFile.named(new RemoteFile(ObjectStore.shared(context, store), object, downloads)),
          context);
    }
  }
}
