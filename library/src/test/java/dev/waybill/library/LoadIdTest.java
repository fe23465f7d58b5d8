package dev.waybill.library;

import static dev.waybill.api.Waybill.Status.ALREADY_LOADED;
import static dev.waybill.api.Waybill.Status.COMMITTED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.Mode;
import dev.waybill.testkit.DuckDbTestTarget;
import dev.waybill.testkit.TargetTestBase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which loads an id stands for. the shared suites has what each target must do for that. */
final class LoadIdTest {
  @TempDir Path folder;
  private DuckDbTestTarget target;

  @BeforeEach
  void nameTarget() {
    target = new DuckDbTestTarget(folder.resolve("shop.duckdb"));
  }

  private Load load(String file) {
    return Load.from(folder.resolve(file)).to(target.location()).mode(Mode.APPEND).loadId("x");
  }

  private Path write(String file) throws IOException {
    return Files.writeString(folder.resolve(file), "id\n1\n");
  }

  @Test
  void aRetryNeedsNoSourceButAnotherMissingFileIsAFailure() throws IOException {
    Path file = write("a.csv");
    load("a.csv").run();
    Files.delete(file);

    assertThat(load("a.csv").run().status()).isEqualTo(ALREADY_LOADED);
    assertThat(load("a.csv").table("MAIN.A").run().status()).isEqualTo(ALREADY_LOADED);
    assertThat(TargetTestBase.refusal(load("b.csv")).code()).isEqualTo(ErrorCode.SOURCE_NOT_FOUND);
    target.execute("DROP TABLE a");
    assertThat(TargetTestBase.refusal(load("a.csv")).code()).isEqualTo(ErrorCode.SOURCE_NOT_FOUND);
  }

  @ParameterizedTest
  @ValueSource(strings = {"t_{uuid}", "{file}_{timestamp}", "s_{date}.t"})
  void aRetryKnowsATableThatIsNamedAfterItsRun(String pattern) throws IOException {
    write("a.csv");
    Files.createDirectory(folder.resolve("moved"));
    write("moved/a.csv");
    load("a.csv").table(pattern).timeZone(ZoneId.of("Etc/GMT+12")).run();

    for (String file : List.of("a.csv", "moved/a.csv")) {
      assertThat(load(file).table(pattern).timeZone(ZoneId.of("Etc/GMT-14")).run().status())
          .isEqualTo(ALREADY_LOADED);
    }
    assertThat(load("a.csv").table("other_{date}").run().status()).isEqualTo(COMMITTED);
    assertThat(target.tables()).hasSize(2);
  }

  @Test
  void ofSeveralTablesOnlyTheDroppedOneIsLoadedAgain() {
    DuckDbTestTarget source = new DuckDbTestTarget(folder.resolve("source.duckdb"));
    source.execute(
        "CREATE TABLE a AS SELECT 1 AS id; CREATE TABLE b AS FROM a; CREATE VIEW v AS FROM a");
    Load load = load("source.duckdb").mode(Mode.CREATE);
    load.run();
    assertThat(load.run().status()).isEqualTo(ALREADY_LOADED);
    target.execute("DROP TABLE b");

    assertThat(load.run().rowsLoaded()).isEqualTo(1);

    assertThat(load.run().status()).isEqualTo(ALREADY_LOADED);
    assertThat(target.query("FROM v UNION ALL FROM b")).containsExactly("1", "1");
  }

  @Test
  void aWaybillWithoutADigestOfItsRequestStillCounts() throws IOException {
    Path file = write("a.csv");
    load("a.csv").run();
    target.execute(
        "UPDATE _waybill.loads SET waybill = json_merge_patch(waybill, '{\"request\":null}')");

    assertThat(load("a.csv").run().status()).isEqualTo(ALREADY_LOADED);
    assertThat(load("a.csv").table("b").run().status()).isEqualTo(COMMITTED);
    Files.delete(file);
    assertThat(load("a.csv").run().status()).isEqualTo(ALREADY_LOADED);
  }

  @Test
  void neitherAStrayEntryNorAnIdLikeAKeyStopsALoad() throws IOException {
    write("a.csv");
    load("a.csv").loadId("x#2").run();
    target.execute("INSERT INTO _waybill.loads VALUES ('x', now(), 'no waybill')");

    assertThat(load("a.csv").run().status()).isEqualTo(COMMITTED);

    assertThat(load("a.csv").run().status()).isEqualTo(ALREADY_LOADED);
    assertThat(target.query("FROM a")).hasSize(2);
  }

  @Test
  void aPublishedViewCounts() throws IOException {
    write("a.csv");
    Load load = load("a.csv").mode(Mode.CREATE).via(folder + "/files/").publishViews();
    load.run();

    assertThat(load.run().status()).isEqualTo(ALREADY_LOADED);
    target.execute("DROP VIEW a");
    assertThat(load.run().status()).isEqualTo(COMMITTED);
  }
}
