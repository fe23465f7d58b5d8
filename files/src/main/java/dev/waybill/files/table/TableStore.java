package dev.waybill.files.table;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.files.format.InputFile;
import dev.waybill.files.format.LocalCopy;
import dev.waybill.files.format.PlainFile;
import dev.waybill.files.format.Ranges;
import dev.waybill.files.format.parquet.PageChecksums;
import dev.waybill.files.io.FileIo;
import dev.waybill.files.io.StoredFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Opens the files that a table lists, which must exist. Thread-safe. */
public class TableStore {
  private final FileIo io;
  private final LoadContext context;

  /** So that a file that is read many times is downloaded once. */
  private final Map<String, InputFile> opened = new ConcurrentHashMap<>();

  private final Set<Path> verified = ConcurrentHashMap.newKeySet();

  public TableStore(FileIo io, LoadContext context) {
    this.io = io;
    this.context = context;
  }

  public FileIo io() {
    return io;
  }

  /** Nothing is downloaded until it is read. */
  public InputFile file(String path) {
    return opened.computeIfAbsent(path, key -> new PlainFile(stat(path), context));
  }

  private StoredFile stat(String path) {
    StoredFile file = io.stat(path);
    if (file == null) {
      throw missing(path);
    }
    return file;
  }

  /** A local copy of a Parquet file, with its checksums verified. */
  public Path verifiedParquet(String path) {
    LocalCopy copy = LocalCopy.of(file(path));
    if (!verified.contains(copy.local())) {
      PageChecksums.verify(List.of(copy), context);
      verified.add(copy.local());
    }
    return copy.local();
  }

  /** Some bytes of a file; fewer if it ends before them. */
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
}
