package dev.waybill.dist;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.cli.testkit.Outcome;
import dev.waybill.testkit.PostgresServer;
import dev.waybill.testkit.SyncNights;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Syncs a changing PostgreSQL database night after night, and kills the real command at random
 * moments. {@code -Dcrash.kills} sets how many kills each target gets, and {@code -Dcrash.seed}
 * draws other nights.
 */
@DisabledOnOs(OS.WINDOWS)
class SyncKillIT extends ShellTestBase {
  private static final int KILLS = Integer.getInteger("crash.kills", 3);
  private static final int NIGHTS_OF_A_SOURCE = 14;

  /** A way to sync, and the rows of its table {@code a} that stand for the source's. */
  private record Style(List<String> options, String current) {}

  private static final List<Style> STYLES =
      List.of(
          new Style(List.of(), "true"),
          new Style(List.of("--cursor", "ver"), "true"),
          new Style(List.of("--deletes", "soft"), "_deleted_at IS NULL"),
          new Style(List.of("--mode", "scd2"), "_valid_to IS NULL"));

  /** About how long the command takes; 0 until it has been timed. */
  private double millis;

  private int endedFirst;

  @ParameterizedTest
  @EnumSource
  void aKilledSyncLeavesTheLastNightOrThisOne(SyncCopy.Kind kind) throws Exception {
    Map<String, Integer> outcomes = new TreeMap<>();
    long seed = Long.getLong("crash.seed", 1) * 1000 + kind.name().length();
    for (int kills = 0; kills < KILLS; kills += NIGHTS_OF_A_SOURCE, seed += 7) {
      Style style = STYLES.get(kind == SyncCopy.Kind.FOLDER ? 0 : (int) (seed % STYLES.size()));
      PostgresServer.Database source = PostgresServer.shared().newDatabase();
      SyncNights nights = SyncNights.of(source, seed);
      SyncCopy copy = SyncCopy.of(kind, Files.createDirectory(shell.work().resolve("seed" + seed)));
      List<String> command =
          new ArrayList<>(
              List.of(
                  "sync",
                  nights.location(),
                  "--to",
                  copy.location(),
                  "--temp-dir",
                  shell.temp().toString(),
                  "--quiet"));
      command.addAll(style.options());
      nights
          .play(
              Math.min(NIGHTS_OF_A_SOURCE, KILLS - kills) + 1,
              1,
              sync(command, copy),
              (table, columns) ->
                  copy.reader()
                      .select(
                          table,
                          String.join(", ", columns),
                          table.equals("a") ? style.current() : "true"))
          .forEach((outcome, times) -> outcomes.merge(outcome, times, Integer::sum));
      source.drop();
    }
    System.out.println(kind + ": " + outcomes + ", ended first " + endedFirst);
  }

  private SyncNights.Sync sync(List<String> command, SyncCopy copy) {
    return new SyncNights.Sync() {
      @Override
      public void finish() throws Exception {
        if (millis > 0) {
          Outcome.of(command.toArray()).succeeded();
          return;
        }
        long start = System.nanoTime();
        start().outcome().succeeded();
        millis = 1.2 * TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
      }

      private Shell.Running start() throws IOException {
        return shell.start(command.stream().collect(joining("' '", "exec waybill '", "'")));
      }

      @Override
      public void interrupt(Random random) throws Exception {
        Shell.Running sync = start();
        // The first part of a run only starts Java.
        boolean ended =
            sync.process()
                .waitFor(
                    (long) (millis * (0.5 + 0.5 * Math.sqrt(random.nextDouble()))),
                    TimeUnit.MILLISECONDS);
        sync.process().destroyForcibly();
        Outcome outcome = sync.outcome();
        assertThat(outcome.status()).as(outcome.err()).isIn(0, 137);
        // Follows the machine's pace, so that the kills reach to the sync's end and seldom beyond.
        millis *= ended ? 0.8 : 1.03;
        endedFirst += ended ? 1 : 0;
        copy.settle().call();
      }
    };
  }
}
