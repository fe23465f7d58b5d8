package dev.waybill.compat.lakexpress.export;

import dev.waybill.api.Texts;
import dev.waybill.cli.output.Terminal;
import dev.waybill.compat.lakexpress.flags.Exit;
import dev.waybill.compat.lakexpress.flags.LakeXpressFlags;
import dev.waybill.compat.lakexpress.job.JobRun;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** What a run says: on the terminal, and in a file if {@code --log_dir} asks for one. */
public final class RunMessages {
  private final Terminal terminal;
  private final String level;
  private final @Nullable String folder;
  private @Nullable Path file;

  public RunMessages(Terminal terminal, LakeXpressFlags flags) {
    this.terminal = terminal;
    level = flags.choice("log_level", "info", "debug", "warning", "error", "critical");
    folder = flags.text("log_dir");
  }

  public void open(JobRun run) {
    if (folder == null) {
      return;
    }
    try {
      Path path =
          Files.createDirectories(Path.of(folder)).resolve("lakexpress_" + run.id() + ".log");
      file = Files.writeString(path, "", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    } catch (IOException | InvalidPathException e) {
      throw Exit.CONFIGURATION.because(
          "cannot write a file in --log_dir %s; name another folder"
              .formatted(Texts.quote(folder)));
    }
  }

  /** Prints the command's own output, whatever the log level. */
  public void result(String line) {
    terminal.print(Texts.printable(line) + "\n");
  }

  void debug(String line) {
    if (level.equals("debug")) {
      progress(line);
    }
  }

  synchronized void progress(String line) {
    if (level.matches("info|debug")) {
      keep(line);
      try {
        terminal.write(Texts.printable(line) + "\n");
      } catch (IOException e) {
        // The run goes on, and the log database has its results.
      }
    }
  }

  public void notice(String line) {
    if (level.matches("info|debug|warning")) {
      error("notice: " + line);
    }
  }

  synchronized void error(String line) {
    keep(line);
    terminal.tell(line);
  }

  private void keep(String line) {
    if (file != null) {
      try {
        Files.writeString(
            file, Instant.now() + " " + Texts.printable(line) + "\n", StandardOpenOption.APPEND);
      } catch (IOException e) {
        terminal.tell("notice: cannot write to %s, so it ends here".formatted(file));
        file = null;
      }
    }
  }
}
