package dev.waybill.api.storage;

import dev.waybill.api.net.BulkInputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;

/** Part of a file. It opens the file for each read, since SDKs do not close all that they get. */
final class FileRange extends BulkInputStream {
  private final Path file;
  private final long end;
  private long position;

  FileRange(Path file, long offset, long length) {
    this.file = file;
    position = offset;
    end = offset + length;
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    if (position == end) {
      return -1;
    }
    int count = (int) Math.min(length, end - position);
    try (RandomAccessFile open = new RandomAccessFile(file.toFile(), "r")) {
      open.seek(position);
      open.readFully(buffer, offset, count);
    }
    position += count;
    return count;
  }
}
