package dev.waybill.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Standard output, for results, and standard error, for all else. Both are UTF-8. */
public final class Terminal {
  private static final int MOST_NOTICES = 20;

  /** Nobody reads the results any more, as after {@code | head}. That is no failure. */
  public static final class ReaderGoneException extends RuntimeException {}

  private final OutputStream out;
  private final OutputStream err;
  private final boolean interactive;
  private final boolean outputIsScreen;
  private OutputStream results;
  private @Nullable RowOutput rows;
  private int statusWidth;

  /** With {@code interactive}, standard error is a screen on which a line can be redrawn. */
  public Terminal(OutputStream out, OutputStream err, boolean interactive) {
    this(out, err, interactive, false);
  }

  /** The same, where standard output may be a screen too. */
  public Terminal(OutputStream out, OutputStream err, boolean interactive, boolean outputIsScreen) {
    this.outputIsScreen = outputIsScreen;
    results = out;
    this.out = out;
    this.err = err;
    this.interactive = interactive;
  }

  /** This process's streams. Java cannot tell if one is a screen; the launcher can. */
  public static Terminal ofProcess() {
    return new Terminal(
        // Unlike a plain stream, a channel can be closed under a blocked writer.
        Channels.newOutputStream(new FileOutputStream(FileDescriptor.out).getChannel()),
        new FileOutputStream(FileDescriptor.err),
        Boolean.getBoolean("waybill.interactive"),
        Boolean.getBoolean("waybill.screen"));
  }

  /** Standard input, such that closing it wakes a reader who waits on a silent pipe. */
  public static InputStream closableInput() {
    return new FilterInputStream(
        Channels.newInputStream(new FileInputStream(FileDescriptor.in).getChannel())) {
      @Override
      public int available() {
        // The channel would ask a pipe for its position, which is an error.
        return 0;
      }
    };
  }

  public boolean isInteractive() {
    return interactive;
  }

  /** From now on results go to standard error, as standard output is for a load's rows. */
  public void reserveOutput() {
    results = err;
  }

  /** {@link #reserveOutput Reserves} standard output, and returns it. */
  public OutputStream takeOutputForRows(Cancellation cancellation) {
    reserveOutput();
    rows =
        outputIsScreen
            ? new RowOutput.OnScreen(out, cancellation)
            : new RowOutput(out, cancellation);
    return rows;
  }

  /** Whether a load has failed only because nobody reads its rows any more. */
  public boolean isReaderOfRowsGone() {
    return rows != null && rows.isReaderGone();
  }

  /** Writes results as they are. */
  public void write(CharSequence text) throws IOException {
    results.write(text.toString().getBytes(UTF_8));
  }

  /**
   * Writes results as they are, or throws a {@link LoadException} or {@link ReaderGoneException}.
   */
  public void print(CharSequence text) {
    try {
      write(text);
    } catch (IOException e) {
      if (isBrokenPipe(e)) {
        throw new ReaderGoneException();
      }
      throw LoadException.ofFile(ErrorCode.TARGET_FAILED, "cannot write to standard output", e);
    }
  }

  /** "Broken pipe", or on Windows "The pipe is being closed". */
  static boolean isBrokenPipe(IOException failure) {
    return String.valueOf(failure.getMessage()).contains("pipe");
  }

  /** Makes a blocked {@link #print}, and every later one, fail. */
  public void closeOutput() {
    closeQuietly(out);
  }

  static void closeQuietly(OutputStream stream) {
    try {
      stream.close();
    } catch (IOException e) {
      // Nothing more was going to be written.
    }
  }

  /** Says one line on standard error, with its control characters spelled out. */
  public synchronized void tell(String line) {
    showStatus("");
    writeError(Texts.printable(line) + "\n");
  }

  /** Tells the first of a table's notices, each after a prefix. */
  public void tellNotices(String prefix, List<String> notices) {
    notices.stream().limit(MOST_NOTICES).forEach(notice -> tell("notice: " + prefix + notice));
    if (notices.size() > MOST_NOTICES) {
      tell(
          "notice: " + prefix + "and " + Texts.count(notices.size() - MOST_NOTICES, "more notice"));
    }
  }

  /** Redraws the last line of standard error. An empty text clears it. */
  synchronized void showStatus(String text) {
    if (statusWidth > 0 || !text.isEmpty()) {
      String cover = " ".repeat(Math.max(0, statusWidth - text.length()));
      writeError("\r" + text + cover + (text.isEmpty() ? "\r" : ""));
      statusWidth = text.length();
    }
  }

  private void writeError(String text) {
    try {
      err.write(text.getBytes(UTF_8));
    } catch (IOException e) {
      // Standard error itself has failed, so the failure cannot be reported.
    }
  }
}
