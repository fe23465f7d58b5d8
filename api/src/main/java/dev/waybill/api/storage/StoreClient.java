package dev.waybill.api.storage;

import dev.waybill.api.net.Call;
import dev.waybill.api.net.Peer;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A vendor's requests to one bucket, from any thread. Each is tried once, so the SDK's own retries
 * must be off, and fails with {@link StoreException}. Its reads time out after {@link
 * Peer#timeout}.
 */
public interface StoreClient extends AutoCloseable {
  Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);

  /** The name of the metadata entry that holds {@link Upload#id}. */
  String UPLOAD_ID = "waybillupload";

  /**
   * Part of a listing.
   *
   * @param folders of a listing of one level: the prefixes that end at the next slash, with it
   * @param next what asks for the next page; null on the last
   */
  record Page(List<StoredObject> objects, List<String> folders, @Nullable String next) {}

  /**
   * A file to store.
   *
   * @param onlyIfVersion that of the object which it may replace; null for any
   * @param id by which the object is recognised if the last reply is lost
   */
  record Upload(
      Path file,
      long size,
      String key,
      boolean onlyIfAbsent,
      @Nullable String onlyIfVersion,
      String id) {
    private static final long SMALLEST_PART = 16 << 20;
    private static final int MOST_PARTS = 10_000;

    public long partSize() {
      return Math.max(SMALLEST_PART, size / MOST_PARTS + 1);
    }

    /**
     * Some of the file's bytes. Open it within the attempt that sends it, whose progress it shows.
     * The stream need not be closed.
     */
    public InputStream open(long offset, long length) {
      return Call.sending(range(offset, length));
    }

    private InputStream range(long offset, long length) {
      return new BufferedInputStream(new FileRange(file, offset, length), 256 << 10);
    }

    /** By which a store refuses bytes that were damaged on their way. */
    public byte[] md5(long offset, long length) throws IOException {
      try (DigestInputStream bytes =
          new DigestInputStream(range(offset, length), MessageDigest.getInstance("MD5"))) {
        bytes.transferTo(OutputStream.nullOutputStream());
        return bytes.getMessageDigest().digest();
      } catch (NoSuchAlgorithmException e) {
        throw new IllegalStateException(e);
      }
    }
  }

  StoredObject stat(String key) throws IOException;

  /**
   * Objects whose keys start with the prefix, in the order of their keys.
   *
   * @param deep whether to list at any depth, or to stop at the next slash
   * @param page {@link Page#next}; null for the first
   */
  Page list(String prefix, boolean deep, int pageSize, @Nullable String page) throws IOException;

  /**
   * Bytes of exactly this version. Closing the stream must not download the rest.
   *
   * @param end the offset after the last byte; -1 if the size is unknown
   */
  InputStream read(StoredObject object, long offset, long end) throws IOException;

  /** Makes each of its requests through {@code retries}, and leaves no parts behind a failure. */
  void upload(Upload upload, Retries retries) throws IOException;

  /** The {@link #UPLOAD_ID} of an object, if it has one. */
  @Nullable String uploadId(String key) throws IOException;

  void delete(String key) throws IOException;

  StoreAccess access();

  /** What to do when access is denied, given the credentials that were used. */
  String accessRemedy();

  @Override
  void close();
}
