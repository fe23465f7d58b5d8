package dev.waybill.cli.output;

import dev.waybill.api.Cancellation;
import dev.waybill.api.connector.TerminalOutput;
import java.io.IOException;
import java.io.OutputStream;

/** Standard output as the target of a load. */
class RowOutput extends OutputStream {
  private final OutputStream out;
  private final Cancellation cancellation;
  private volatile boolean readerGone;

  RowOutput(OutputStream out, Cancellation cancellation) {
    this.out = out;
    this.cancellation = cancellation;
  }

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    // A reader that has stopped reading, such as a pager, must not hold up a cancellation.
    try (Cancellation.Registration registration = cancellation.onCancel(this::close)) {
      out.write(bytes, offset, length);
    } catch (IOException e) {
      readerGone = Terminal.isBrokenPipe(e);
      throw e;
    }
  }

  boolean isReaderGone() {
    return readerGone;
  }

  @Override
  public void close() {
    Terminal.closeQuietly(out);
  }

  /** The same on a terminal. */
  static final class OnScreen extends RowOutput implements TerminalOutput {
    OnScreen(OutputStream out, Cancellation cancellation) {
      super(out, cancellation);
    }
  }
}
