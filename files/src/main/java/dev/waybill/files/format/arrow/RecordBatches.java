package dev.waybill.files.format.arrow;

import java.io.IOException;
import org.apache.arrow.vector.ipc.ArrowReader;

/** An Arrow reader, and what its failures mean. */
interface RecordBatches extends AutoCloseable {
  /** Something done with the reader, which fails in many ways on bad input. */
  interface Step<T> {
    T run(ArrowReader reader) throws IOException;
  }

  <T> T attempt(Step<T> step);

  @Override
  void close();
}
