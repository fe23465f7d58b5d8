package dev.waybill.files.web;

import dev.waybill.api.net.Call;
import dev.waybill.api.storage.Retries;
import dev.waybill.api.storage.StoreAccess;
import dev.waybill.api.storage.StoreClient;
import dev.waybill.api.storage.StoreException;
import dev.waybill.api.storage.StoreException.Kind;
import dev.waybill.api.storage.StoreUrl;
import dev.waybill.api.storage.StoredObject;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A file on a web server. Its version is its ETag, or else the time of its last change. */
final class WebClient implements StoreClient {
  private static final int RANGE_NOT_SATISFIABLE = 416;

  /** The names of files that are refused if they are cut short. */
  private static final Pattern MARKS_ITS_END =
      Pattern.compile("(?i)\\.(gz|zst|bz2|xz|zip|xlsx|parquet|arrows?|feather)\\z");

  private final StoreUrl url;

  /** A whole body that came unasked and cannot be had again, such as a generated export's. */
  private final AtomicReference<@Nullable Reply> unread = new AtomicReference<>();

  WebClient(StoreUrl url) {
    this.url = url;
  }

  /** Asks for one byte, since a signed URL is not valid for HEAD. */
  @Override
  public StoredObject stat(String key) throws IOException {
    Reply reply = Reply.get(url.withKey(key), Map.of("Range", "bytes=0-0"));
    if (reply.status() == RANGE_NOT_SATISFIABLE) {
      reply.abort();
      reply = Reply.get(url.withKey(key), Map.of());
    }
    reply.requireContent();
    long modified = reply.connection().getLastModified();
    StoredObject object =
        new StoredObject(
            key,
            reply.size(),
            version(reply),
            modified == 0 ? null : Instant.ofEpochMilli(modified),
            reply.isPartial());
    if (object.isPinned() || reply.isPartial() || !key.equals(url.key())) {
      reply.abort();
    } else {
      keep(reply);
    }
    return object;
  }

  private void keep(@Nullable Reply reply) {
    Reply earlier = unread.getAndSet(reply);
    if (earlier != null) {
      earlier.abort();
    }
  }

  private static String version(Reply reply) {
    if (isTag(reply.header("ETag"))) {
      return reply.header("ETag");
    }
    // What has changed within this second may change again within it, or is made for each request.
    long modified = reply.connection().getLastModified();
    return modified > 0 && reply.connection().getDate() - modified > 1000
        ? reply.header("Last-Modified")
        : "";
  }

  /** A weak tag does not promise the same bytes. */
  private static boolean isTag(String version) {
    return version.startsWith("\"");
  }

  @Override
  public InputStream read(StoredObject object, long offset, long end) throws IOException {
    Reply kept = offset == 0 && object.key().equals(url.key()) ? unread.getAndSet(null) : null;
    if (kept != null) {
      return requireVisibleEnd(kept, object).body();
    }
    Reply reply =
        Reply.get(
                url.withKey(object.key()),
                object.ranged() && (offset > 0 || end >= 0)
                    ? Map.of("Range", "bytes=" + offset + "-" + (end < 0 ? "" : end - 1))
                    : Map.of())
            .requireContent();
    // Checked here, because servers ignore conditions, and some refuse them after a redirect.
    String version = reply.header(isTag(object.version()) ? "ETag" : "Last-Modified");
    if ((!object.version().isEmpty() && !version.equals(object.version()))
        || (object.size() >= 0 && reply.size() >= 0 && reply.size() != object.size())) {
      reply.abort();
      throw new StoreException(Kind.CONDITION_FAILED, "the file has changed");
    }
    try {
      if (reply.offset() > offset) {
        throw new StoreException(
            Kind.OTHER,
            "the server sends other bytes than were asked for; download the file first");
      }
      InputStream body = requireVisibleEnd(reply, object).body();
      byte[] skipped = new byte[offset > reply.offset() ? 64 << 10 : 0];
      for (long left = offset - reply.offset(); left > 0; ) {
        int count = body.read(skipped, 0, (int) Math.min(left, skipped.length));
        if (count < 0) {
          throw new EOFException();
        }
        left -= count;
        Call.noteProgress();
      }
      return body;
    } catch (IOException e) {
      reply.abort();
      throw e;
    }
  }

  /** A reply that ends only by closing its connection looks the same when that breaks. */
  private static Reply requireVisibleEnd(Reply reply, StoredObject object) throws StoreException {
    if (object.size() < 0
        && reply.header("Content-Length").isEmpty()
        && !reply.header("Transfer-Encoding").equalsIgnoreCase("chunked")
        && !MARKS_ITS_END.matcher(object.key()).find()) {
      reply.abort();
      throw new StoreException(
          Kind.OTHER,
          "the server does not say where the file ends, so half of it could pass for all; download it, check it, and load the copy");
    }
    return reply;
  }

  @Override
  public Page list(String prefix, boolean deep, int pageSize, @Nullable String page)
      throws IOException {
    throw new StoreException(Kind.OTHER, "a web server cannot be listed; name each file");
  }

  @Override
  public void upload(Upload upload, Retries retries) throws IOException {
    throw readOnly();
  }

  @Override
  public String uploadId(String key) throws IOException {
    throw readOnly();
  }

  @Override
  public void delete(String key) throws IOException {
    throw readOnly();
  }

  private static StoreException readOnly() {
    return new StoreException(
        Kind.OTHER, "a web server can only be read; name the store as s3://, gs:// or az://");
  }

  @Override
  public StoreAccess access() {
    return new StoreAccess("http", Map.of(), Map.of());
  }

  @Override
  public String accessRemedy() {
    return url.query().isEmpty()
        ? "give or check the login, as in https://USER:PASSWORD@HOST/PATH"
        : "check that the link is whole, in quotes, and has not expired";
  }

  @Override
  public void close() {
    keep(null);
  }
}
