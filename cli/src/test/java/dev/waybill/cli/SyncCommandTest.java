package dev.waybill.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.Cancellation;
import dev.waybill.cli.testkit.Outcome;
import dev.waybill.testkit.DuckDbTestTarget;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The commands that keep a copy true: sync, state, replay and verify. */
class SyncCommandTest {
  @TempDir Path folder;
  private DuckDbTestTarget shop;
  private DuckDbTestTarget copy;

  @BeforeEach
  void makeShop() {
    shop = new DuckDbTestTarget(folder.resolve("shop.duckdb"));
    copy = new DuckDbTestTarget(folder.resolve("copy.duckdb"));
    shop.execute(
        "CREATE TABLE t (id INTEGER PRIMARY KEY, n INTEGER); INSERT INTO t VALUES (1, 1), (2, 2), (3, 3)");
  }

  private Outcome command(String name, String... options) {
    return Outcome.of(
        Stream.concat(Stream.of(name, shop.location(), "--to", copy.location()), Stream.of(options))
            .toArray());
  }

  @ParameterizedTest
  @ValueSource(strings = {"--deletes=hard", "--deletes=soft", "--mode=scd2"})
  void aSyncCountsItsChangesAndVerifyUnderstandsItsCopy(String kind) throws IOException {
    command("sync", kind).succeeded();
    shop.execute(
        "DELETE FROM t WHERE id = 1; UPDATE t SET n = 0 WHERE id = 2; INSERT INTO t VALUES (4, 4)");

    Outcome differs = command("verify", "--json");
    assertThat(differs.status()).isNotZero();
    assertThat(differs.json().at("/tables/0/differing_keys").findValuesAsText("id"))
        .containsExactly("1", "2", "4");
    command("verify", "--where", "id = 3").succeeded();

    assertThat(command("sync", kind).succeeded().out())
        .contains("1 inserted, 1 updated, 1 deleted, 1 unchanged", "read whole and compared");
    command("verify").succeeded();
  }

  @Test
  void aSyncDoesNotEmptyACopyOrForgetItsHistoryUnasked() {
    command("sync", "--deletes", "soft").succeeded();
    command("sync").failed(2, "--deletes soft");
    shop.execute("DELETE FROM t");

    assertThat(command("sync", "--deletes", "soft").err()).contains("--allow-empty");
    assertThat(copy.read("SELECT count(_deleted_at) FROM t")).containsExactly("0");
  }

  @Test
  void aPipelineSyncs() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("p.yaml"),
            "steps:\n  - name: mirror\n    sync:\n      from: ./shop.duckdb\n      to: ./copy.duckdb\n      deletes: soft\n");
    Outcome.of("run", file).succeeded();
    shop.execute("DELETE FROM t WHERE id = 2");

    Outcome.of("run", file).succeeded();

    assertThat(copy.read("SELECT id FROM t WHERE _deleted_at IS NOT NULL")).containsExactly("2");
  }

  @Test
  void aFollowerRepeatsAndOutlastsAFailure() {
    Cancellation cancellation = new Cancellation();
    List<String> events = new ArrayList<>();
    Path away = folder.resolve("away");

    Load.from(shop.location())
        .to(copy.location())
        .sync()
        .cancellation(cancellation)
        .follow(
            Duration.ofMillis(1),
            waybill -> {
              events.add("run");
              if (events.size() == 1) {
                shop.execute("INSERT INTO t VALUES (4, 4)");
                assertThat(new File(shop.location()).renameTo(away.toFile())).isTrue();
              } else {
                cancellation.cancel();
              }
            },
            failure -> {
              events.add("failure");
              assertThat(away.toFile().renameTo(new File(shop.location()))).isTrue();
            });

    assertThat(events).containsExactly("run", "failure", "run");
    assertThat(copy.read("SELECT count(*) FROM t")).containsExactly("4");
  }

  @Test
  void stateShowsSetsAndResetsACursor() throws IOException {
    command("load", "--mode", "merge", "--cursor", "n").succeeded();
    assertThat(Outcome.of("state", copy.location()).succeeded().out()).contains("n", "3");

    Outcome.of("state", copy.location(), "--set-cursor", "2").failed(2, "--table");
    Outcome.of("state", copy.location(), "--table", "t", "--set-cursor", "two").failed(2, "two");
    Outcome.of("state", copy.location(), "--table", "t", "--set-cursor", "2").succeeded();
    assertThat(Outcome.of("state", copy.location(), "--json").json().findValuesAsText("value"))
        .containsExactly("2");
    Outcome.of("state", copy.location(), "--table", "t", "--reset").succeeded();
    assertThat(Outcome.of("state", copy.location(), "--json").json().findValuesAsText("value"))
        .isEmpty();
  }

  @Test
  void mendedRowsOfADatabaseAreReplayed() throws IOException {
    copy.execute("CREATE TABLE t (id INTEGER, n TINYINT)");
    shop.execute("UPDATE t SET n = 777 WHERE id = 2");
    Path rejects = folder.resolve("bad.jsonl");
    command("load", "--mode", "merge", "--rejects", rejects.toString(), "--max-rejects", "50%")
        .succeeded();
    Files.writeString(rejects, Files.readString(rejects).replace(":777", ":77"));

    Outcome.of("replay", rejects, "--to", copy.location()).succeeded();

    assertThat(copy.read("SELECT n FROM t ORDER BY id")).containsExactly("1", "77", "3");
  }
}
