package dev.waybill.delta;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.concurrent.Closer;
import io.delta.kernel.data.Row;
import io.delta.kernel.defaults.internal.data.DefaultJsonRow;
import io.delta.kernel.defaults.internal.data.DefaultRowBasedColumnarBatch;
import io.delta.kernel.engine.FileReadResult;
import io.delta.kernel.exceptions.KernelEngineException;
import io.delta.kernel.types.StructType;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/** The actions in some files of a log, in batches, from a line of JSON each. */
final class LogActions implements CloseableIterator<FileReadResult> {
  private static final int BATCH_CHARACTERS = 1 << 20;
  private static final ObjectReader JSON =
      new ObjectMapper().reader(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  /** The lines of one file. */
  interface Lines {
    /** Null after the last. */
    @Nullable String next() throws IOException;
  }

  /** Opens a file, and leaves what must be closed to the closer. */
  interface Opener {
    Lines open(FileStatus file, Closer closer) throws IOException;
  }

  private final CloseableIterator<FileStatus> files;
  private final StructType schema;
  private final LogFiles log;
  private final Opener opener;
  private final Closer current = new Closer();
  private final List<Row> rows = new ArrayList<>();
  private String path = "";
  private @Nullable Lines lines;

  LogActions(CloseableIterator<FileStatus> files, StructType schema, LogFiles log, Opener opener) {
    this.files = files;
    this.schema = schema;
    this.log = log;
    this.opener = opener;
  }

  @Override
  public boolean hasNext() {
    try {
      while (rows.isEmpty() && (lines != null || files.hasNext())) {
        if (lines == null) {
          FileStatus file = files.next();
          path = file.getPath();
          lines = opener.open(file, current);
        }
        if (!fill(lines)) {
          lines = null;
          current.close();
        }
      }
      return !rows.isEmpty();
    } catch (FileNotFoundException e) {
      // Kernel knows by this that a file which a log need not have is not there.
      throw new KernelEngineException("open " + path, e);
    } catch (IOException e) {
      throw LoadException.ofFile(ErrorCode.SOURCE_FAILED, "cannot read " + shownPath(), e);
    }
  }

  /** False at the end of the file. */
  private boolean fill(Lines source) throws IOException {
    for (int characters = 0; characters < BATCH_CHARACTERS; ) {
      String line = source.next();
      if (line == null) {
        return false;
      }
      if (!line.isBlank()) {
        rows.add(parse(line));
        characters += line.length();
      }
    }
    return true;
  }

  private Row parse(String line) {
    try {
      return new DefaultJsonRow((ObjectNode) JSON.readTree(line), schema);
    } catch (IOException | RuntimeException e) {
      throw new LoadException(
          ErrorCode.MALFORMED_INPUT,
          "%s holds %s, which is no action of a Delta log; if the file is damaged or cut short, put it back from a backup"
              .formatted(shownPath(), Texts.quote(line)),
          e);
    }
  }

  private String shownPath() {
    return Texts.printable(log.real(path));
  }

  @Override
  public FileReadResult next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    List<Row> batch = List.copyOf(rows);
    rows.clear();
    return new FileReadResult(new DefaultRowBasedColumnarBatch(schema, batch), path);
  }

  @Override
  public void close() throws IOException {
    try (files) {
      current.close();
    }
  }
}
