package dev.waybill.files.io;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.util.HexFormat;
import org.apache.commons.io.input.BoundedInputStream;
import org.jspecify.annotations.Nullable;

/**
 * One version of a file, as its store holds it: perhaps packed, of a format not yet known. Reading
 * it fails once it has changed. Failures of a store are thrown as {@link LoadException}.
 */
public interface StoredFile {
  /** One version of a file, as another process finds it. */
  interface Portable extends Serializable {
    /** It fails, now or when read, if the file is not there or no longer this version. */
    StoredFile open(LoadContext context);
  }

  /** Its path as {@link FileIo} takes it, which is also its name in messages. */
  String name();

  long size();

  /** Null if the store does not tell. */
  @Nullable Instant modified();

  /** Equal for two names of the same file. */
  Object identity();

  /** Text that changes when the file does. */
  String version();

  /** Text that is equal for equal bytes. A remote file is not read for it, so its store decides. */
  default String contentDigest() {
    if (isRemote()) {
      return version();
    }
    try (DigestInputStream bytes =
        new DigestInputStream(open(), MessageDigest.getInstance("SHA-256"))) {
      bytes.transferTo(OutputStream.nullOutputStream());
      return HexFormat.of().formatHex(bytes.getMessageDigest().digest());
    } catch (IOException e) {
      throw LoadException.ofFile(
          ErrorCode.SOURCE_FAILED, "cannot read " + Texts.printable(name()), e);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  InputStream open() throws IOException;

  /** Exactly these bytes. */
  default InputStream open(long offset, long length) throws IOException {
    InputStream all = open();
    try {
      all.skipNBytes(offset);
      return BoundedInputStream.builder().setInputStream(all).setMaxCount(length).get();
    } catch (IOException | RuntimeException e) {
      all.close();
      throw e;
    }
  }

  /** Whether {@link #open(long, long)} spares the transfer of the bytes before the offset. */
  default boolean readsRanges() {
    return false;
  }

  /** As {@link #open()}, for a long read: a remote file is downloaded ahead of its reader. */
  default InputStream openWithReadAhead() throws IOException {
    return open();
  }

  /** Whether each look at it is a request, so that it pays to look at many files at once. */
  default boolean isRemote() {
    return false;
  }

  /** Fetches what {@link #openWithReadAhead} will need first. */
  default void prefetch() {}

  /** Where the stored bytes are on this machine; null if they must be copied there first. */
  @Nullable Path path();

  /** Throws {@link LoadException} if this is no longer the file's current version. */
  void verifyUnchanged();

  /** Throws if a stream that has just ended may have given bytes of another version. */
  default void verifyRead() {
    verifyUnchanged();
  }

  /** Null if only this process can read it. */
  default @Nullable Portable portable() {
    return null;
  }
}
