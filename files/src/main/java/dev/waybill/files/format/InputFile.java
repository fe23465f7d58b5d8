package dev.waybill.files.format;

import dev.waybill.api.LoadException;
import dev.waybill.api.source.Split;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A file to read, wherever it is and however it is packed. It can be read more than once. */
public interface InputFile {
  /** The name for messages and for {@code --with-filename}. */
  String name();

  /** The bytes as stored, before unpacking. */
  long size();

  /**
   * Opens the unpacked content. The stream throws {@link LoadException} for a bad checksum, a cut
   * file, or a file that changed since it was listed.
   *
   * @param progress told of the stored bytes as they are consumed
   */
  InputStream open(LongConsumer progress) throws IOException;

  /** The unpacked content as a local file, for formats that seek. May copy it to scratch space. */
  Path local();

  /**
   * Reads byte ranges of the content without a copy; null unless it is remote, pinned and not
   * packed.
   */
  default @Nullable Ranges ranges() {
    return null;
  }

  /** Whether each reading of it is a download. */
  default boolean isRemote() {
    return false;
  }

  /** One split for each file, weighed by its size. */
  static List<Split> splits(List<InputFile> files) {
    return IntStream.range(0, files.size())
        .mapToObj(i -> new Split(i, files.get(i).name(), files.get(i).size()))
        .toList();
  }

  /** Null if only this process can read it. */
  default @Nullable PortableFile portable() {
    return null;
  }

  /** As {@link #ranges}, also of a file on this machine. */
  default @Nullable Ranges seekable() {
    return ranges();
  }
}
