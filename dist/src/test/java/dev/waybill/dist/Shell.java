package dev.waybill.dist;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.cli.testkit.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;

/**
 * A user's shell, in a folder of its own, with the unpacked archive on the PATH and nothing else in
 * its environment. Closing it kills what it started.
 */
final class Shell implements AutoCloseable {
  private static final Path SHARED =
      Path.of("target/launcher tests " + ProcessHandle.current().pid()).toAbsolutePath();
  private static final Path HOME = SHARED.resolve("home");
  private static final int PATIENCE_SECONDS = 120;
  private static boolean installed;

  private final List<Process> started = new ArrayList<>();
  private final Path root;

  /** A script under way. */
  record Running(Process process, Path out, Path err) {
    void signal(String name) throws Exception {
      assertThat(
              new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid())
                  .start()
                  .waitFor())
          .isZero();
    }

    /** Waits until something has happened, while the script must go on running. */
    Running until(Callable<Boolean> condition) throws Exception {
      for (int round = 0; !condition.call(); round++) {
        assertThat(process.waitFor(50, TimeUnit.MILLISECONDS))
            .as("ended early: %s", Files.readString(err))
            .isFalse();
        assertThat(round).isLessThan(PATIENCE_SECONDS * 20);
      }
      return this;
    }

    Outcome outcome() throws Exception {
      assertThat(process.waitFor(PATIENCE_SECONDS, TimeUnit.SECONDS)).as("ended").isTrue();
      return new Outcome(process.exitValue(), Files.readString(out), Files.readString(err));
    }
  }

  Shell(Path root) throws Exception {
    this.root = root;
    Files.createDirectory(work());
    Files.createDirectory(temp());
    install();
  }

  private void install() throws Exception {
    if (!installed) {
      run("""
              rm -rf '%1$s' && mkdir -p '%1$s/bin' && cd '%1$s' && tar xzf '%2$s' &&
              mv waybill-* install && ln -s ../install/bin/waybill bin/waybill && waybill --version
              """
              .formatted(SHARED, System.getProperty("waybill.archive")))
          .succeeded();
      installed = true;
    }
  }

  static Path installation() {
    return SHARED.resolve("install");
  }

  /** The working folder. */
  Path work() {
    return root.resolve("work");
  }

  /** The temporary folder. */
  Path temp() {
    return root.resolve("temp");
  }

  Outcome run(String script) throws Exception {
    return start(script).outcome();
  }

  /** A script that begins with {@code exec waybill} gets the signals. */
  Running start(String script) throws IOException {
    Path out = root.resolve("out" + started.size());
    Path err = root.resolve("err" + started.size());
    // A file, since arguments would pass through this JVM's locale.
    Path file = Files.writeString(root.resolve("script" + started.size()), script);
    ProcessBuilder builder =
        // A build in the background ignores SIGINT, and no shell can undo that for its children.
        new ProcessBuilder("perl", "-e", "$SIG{INT} = 'DEFAULT'; exec 'sh', @ARGV", file.toString())
            .directory(work().toFile())
            .redirectOutput(out.toFile())
            .redirectError(err.toFile());
    builder.environment().clear();
    builder
        .environment()
        .putAll(
            Map.of(
                "PATH", SHARED.resolve("bin") + ":" + System.getenv("PATH"),
                "HOME", HOME.toString(),
                "TMPDIR", temp().toString(),
                "JAVA_HOME", System.getProperty("java.home"),
                "LANG", "C"));
    Process process = builder.start();
    started.add(process);
    return new Running(process, out, err);
  }

  @Override
  public void close() {
    for (Process process : started) {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly();
    }
  }
}
