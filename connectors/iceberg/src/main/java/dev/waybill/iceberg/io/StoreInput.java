package dev.waybill.iceberg.io;

import dev.waybill.files.format.Ranges;
import dev.waybill.files.table.TableStore;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.SeekableInputStream;
import org.jspecify.annotations.Nullable;

/** One file for Iceberg's library to read. */
final class StoreInput implements InputFile {
  private final String location;
  private final String path;
  private final TableStore files;

  /**
   * Reads nothing yet.
   *
   * @param location as the table's metadata has it
   * @param path where it really is
   */
  StoreInput(String location, String path, TableStore files) {
    this.location = location;
    this.path = path;
    this.files = files;
  }

  @Override
  public String location() {
    return location;
  }

  @Override
  public boolean exists() {
    return files.io().stat(path) != null;
  }

  @Override
  public long getLength() {
    return files.file(path).size();
  }

  private InputStream open(long offset) throws IOException {
    return Ranges.of(files.file(path)).open(offset, getLength() - offset);
  }

  @Override
  public SeekableInputStream newStream() {
    return new SeekableInputStream() {
      private @Nullable InputStream bytes;
      private long position;

      private InputStream bytes() throws IOException {
        if (bytes == null) {
          bytes = new BufferedInputStream(open(position));
        }
        return bytes;
      }

      @Override
      public long getPos() {
        return position;
      }

      @Override
      public void seek(long offset) throws IOException {
        if (offset != position) {
          close();
          position = offset;
        }
      }

      @Override
      public int read() throws IOException {
        int value = bytes().read();
        position += value < 0 ? 0 : 1;
        return value;
      }

      @Override
      public int read(byte[] values, int offset, int length) throws IOException {
        int count = bytes().read(values, offset, length);
        position += Math.max(0, count);
        return count;
      }

      @Override
      public void close() throws IOException {
        if (bytes != null) {
          bytes.close();
          bytes = null;
        }
      }
    };
  }
}
