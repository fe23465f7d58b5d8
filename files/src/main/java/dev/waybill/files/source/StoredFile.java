package dev.waybill.files.source;

import dev.waybill.api.LoadException;
import dev.waybill.files.format.PortableFile;
import dev.waybill.files.format.Ranges;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** One version of a file, as its store holds it: perhaps packed, of a format not yet known. */
interface StoredFile {
  /** The name for messages, with slashes between folders. */
  String name();

  long size();

  /** Equal for two names of the same file. */
  Object identity();

  /** Text that changes when the file does. */
  String version();

  /** Opens the stored bytes. Failures that are the store's are thrown as {@link LoadException}. */
  InputStream open() throws IOException;

  /** Where the stored bytes are on this machine; null if they must be copied there first. */
  @Nullable Path path();

  /** Reads parts of the stored bytes; null unless they are remote, and can be had in parts. */
  default @Nullable Ranges ranges() {
    return null;
  }

  /** Throws {@link LoadException} if this is no longer the version that was listed. */
  void verifyUnchanged();

  /** Throws if a stream that has just ended may have given bytes of another version. */
  default void verifyRead() {
    verifyUnchanged();
  }

  /** Null if only this process can read it. */
  default @Nullable PortableFile portable() {
    return null;
  }
}
