package dev.waybill.cli.output;

import dev.waybill.Progress;
import dev.waybill.api.Texts;
import java.util.Locale;
import java.util.function.Consumer;

/** One line that shows how far a load is, and is gone when it ends. It fits 80 columns. */
public final class ProgressBar implements Consumer<Progress>, AutoCloseable {
  private static final int WIDTH = 16;

  private final Terminal terminal;

  public ProgressBar(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void accept(Progress progress) {
    StringBuilder line = new StringBuilder();
    if (progress.fraction().isPresent()) {
      double done = Math.min(1, progress.fraction().getAsDouble());
      int filled = (int) (done * WIDTH);
      line.append('[').append("#".repeat(filled)).append("-".repeat(WIDTH - filled));
      line.append(String.format(Locale.ROOT, "] %3d%%  ", (int) (done * 100)));
    }
    if (progress.rows() > 0) {
      line.append(Texts.count(progress.rows(), "row")).append("  ");
      line.append(Units.rate(progress.rowsPerSecond())).append("  ");
    }
    line.append(
        progress
            .timeLeft()
            .map(left -> Units.clock(left) + " left")
            .orElseGet(() -> Units.clock(progress.elapsed()) + " so far"));
    terminal.showStatus(line.toString());
  }

  @Override
  public void close() {
    terminal.showStatus("");
  }
}
