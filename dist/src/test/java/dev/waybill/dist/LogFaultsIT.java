package dev.waybill.dist;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.cli.testkit.Outcome;
import dev.waybill.testkit.BusySource;
import dev.waybill.testkit.MariaDbServer;
import dev.waybill.testkit.PostgresServer;
import dev.waybill.testkit.SyncNights;
import dev.waybill.testkit.TcpProxy;
import java.nio.file.Files;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Follows a log with the real command while writers run, and kills it, cuts its connections and
 * restarts the server at random moments. {@code -Dcrash.kills} sets how many faults each case gets,
 * and {@code -Dcrash.seed} draws others. With {@code -Dcrash.all}, every source meets every target.
 */
@DisabledOnOs(OS.WINDOWS)
class LogFaultsIT extends ShellTestBase {
  private static final int FAULTS = Integer.getInteger("crash.kills", 3);

  /** A source's server. */
  private record Server(int port, String url, Callable<Connection> connections, Restart restart) {
    static Server of(String system) {
      if (system.equals("PostgreSQL")) {
        PostgresServer.Database database = PostgresServer.logical().newDatabase();
        return new Server(
            database.port(), database.url(), database::connect, PostgresServer.logical()::restart);
      }
      MariaDbServer.Database database = MariaDbServer.logging().newDatabase();
      return new Server(
          database.port(), database.url(), database::connect, MariaDbServer.logging()::restart);
    }
  }

  private interface Restart {
    void run() throws Exception;
  }

  static Stream<Arguments> cases() {
    return Boolean.getBoolean("crash.all")
        ? Stream.of("PostgreSQL", "MariaDB")
            .flatMap(
                system ->
                    EnumSet.complementOf(EnumSet.of(SyncCopy.Kind.FOLDER)).stream()
                        .map(kind -> Arguments.of(system, kind)))
        : Stream.of(
            Arguments.of("PostgreSQL", SyncCopy.Kind.DUCKDB),
            Arguments.of("MariaDB", SyncCopy.Kind.SQLITE));
  }

  @ParameterizedTest
  @MethodSource("cases")
  void theCopyIsAlwaysAStateThatTheSourceHad(String system, SyncCopy.Kind kind) throws Exception {
    long seed = Long.getLong("crash.seed", 1) * 100 + kind.name().length();
    Random random = new Random(seed);
    Server server = Server.of(system);
    SyncCopy copy = SyncCopy.of(kind, shell.work());
    List<String> style =
        List.of(List.<String>of(), List.of("--deletes", "soft"), List.of("--mode", "scd2"))
            .get((int) (seed % 3));
    String current =
        List.of("true", "_deleted_at IS NULL", "_valid_to IS NULL").get((int) (seed % 3));
    SyncNights.Copy reader =
        (table, columns) -> copy.reader().select(table, String.join(", ", columns), current);
    try (TcpProxy proxy = new TcpProxy(server.port(), "\0never\0", TcpProxy.Fault.CUT_REPLY);
        BusySource source = new BusySource(server.connections(), seed)) {
      List<String> sync =
          new ArrayList<>(
              List.of(
                  "sync",
                  proxy.in(server.url()),
                  "--to",
                  copy.location(),
                  "--log",
                  "--temp-dir",
                  shell.temp().toString()));
      sync.addAll(style);
      String follow =
          sync.stream().collect(joining("' '", "exec waybill '", "' --follow --interval 1s"));
      for (int fault = 0; fault < FAULTS; fault++) {
        Shell.Running running = shell.start(follow);
        awaitCommits(running, 1);
        Thread.sleep(random.nextInt(400));
        if (fault % 3 > 0) {
          (fault % 3 == 1 ? (Restart) proxy::cutAll : server.restart()).run();
          awaitCommits(running, 2);
          Thread.sleep(random.nextInt(400));
        }
        boolean isKilled = fault % 3 != 1;
        if (isKilled) {
          running.process().destroyForcibly();
        } else {
          running.process().destroy();
        }
        Outcome outcome = running.outcome();
        assertThat(outcome.status()).as(outcome.err()).isEqualTo(isKilled ? 137 : 0);
        assertThat(outcome.out()).containsPattern("\\d+ deleted.*; at .*");
        copy.settle().call();
        source.assertWhole(reader);
      }
      source.assertCaughtUp(() -> Outcome.of(sync.toArray()).succeeded(), reader);
      sync.set(sync.indexOf("--log"), "--drop-log");
      Outcome.of(sync.toArray()).succeeded();
    }
  }

  private static void awaitCommits(Shell.Running running, int more) throws Exception {
    int before = Files.readAllLines(running.out()).size();
    running.until(() -> Files.readAllLines(running.out()).size() >= before + more);
  }
}
