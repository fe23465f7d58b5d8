package dev.waybill.files.write;

import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.files.disk.Disk;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.apache.arrow.vector.VarBinaryVector;

/** Writes rows that a source has spelled as the lines of a text file. */
final class EncodedLines {
  private EncodedLines() {}

  /** Returns the number of rows. */
  static long append(BatchReader batches, Path file, String destination) {
    long rows = 0;
    try (FileChannel out = FileChannel.open(file, StandardOpenOption.APPEND)) {
      while (true) {
        try (Batch batch = batches.next()) {
          if (batch == null) {
            return rows;
          }
          VarBinaryVector lines = (VarBinaryVector) batch.vectors().get(0);
          ByteBuffer bytes = lines.getDataBuffer().nioBuffer(0, lines.sizeOfValueBuffer());
          while (bytes.hasRemaining()) {
            out.write(bytes);
          }
          rows += batch.rowCount();
        }
      }
    } catch (IOException e) {
      throw Disk.failure(destination, e);
    }
  }
}
