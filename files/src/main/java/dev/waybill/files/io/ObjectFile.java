package dev.waybill.files.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.LoadContext;
import dev.waybill.api.storage.ObjectStore;
import dev.waybill.api.storage.StoreUrl;
import dev.waybill.api.storage.StoredObject;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One version of an object in a store or on a web server. */
public final class ObjectFile implements StoredFile {
  /** Planning opens a file several times, and mostly for no more than this. */
  private static final int HEAD_BYTES = 128 << 10;

  /** The parameters with which the stores and their caches sign a link. */
  private static final Pattern SIGNING =
      Pattern.compile(
          "(?i)(x-(amz|goog)-[\\w-]+|expires|signature|policy|key-pair-id|awsaccesskeyid|googleaccessid|token|sig|s[eprtv]|spr|sk(oid|tid|[tesv]))=");

  private final ObjectStore store;
  private final StoredObject object;
  private final LoadContext context;
  private final String name;
  private byte @Nullable [] head;

  public ObjectFile(ObjectStore store, StoredObject object, LoadContext context) {
    this.store = store;
    this.object = object;
    this.context = context;
    name = store.url().withKey(object.key()).canonical();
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
    return store.read(object);
  }

  @Override
  public InputStream open(long offset, long length) {
    return store.read(object, offset, length);
  }

  @Override
  public InputStream openWithReadAhead() {
    return ReadAhead.of(store, object, head(), Downloads.of(context));
  }

  private synchronized byte[] head() {
    if (head == null) {
      int length = (int) Math.min(HEAD_BYTES, object.size());
      try (InputStream start =
          store.read(object, 0, Downloads.of(context).reserve(length) ? length : 0)) {
        head = start.readAllBytes();
      } catch (IOException e) {
        throw LocalFile.unreadable(name, e);
      }
    }
    return head;
  }

  @Override
  public boolean readsRanges() {
    return object.ranged() && object.isPinned();
  }

  @Override
  public boolean isRemote() {
    return true;
  }

  @Override
  public void prefetch() {
    head();
  }

  @Override
  public @Nullable Instant modified() {
    return object.modified();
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
  public Portable portable() {
    return new Address(store.portableUrl(), object);
  }

  private record Address(StoreUrl store, StoredObject object) implements Portable {
    @Override
    public StoredFile open(LoadContext context) {
      return new ObjectFile(ObjectStore.shared(context, store), object, context);
    }
  }
}
