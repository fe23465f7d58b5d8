package dev.waybill.testkit;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.waybill.History;
import dev.waybill.Load;
import dev.waybill.api.Mode;
import dev.waybill.api.TableReport;
import dev.waybill.api.Waybill;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Goes on from the history, cursors and loaded files that a release left in a target. The loads are
 * those of {@code finished_loads} in {@code testkit/releases/make/make.sh}.
 */
public abstract class ReleaseSuite {
  private final String name;
  protected ReleaseFixture fixture;
  protected String target;

  /**
   * @param name the fixture's
   */
  protected ReleaseSuite(String name) {
    this.name = name;
  }

  /** Makes a target of the {@link #fixture}'s files, and returns its location. */
  protected abstract String restore() throws IOException;

  /** A table's column {@code v} in the order of its column {@code id}, read without Waybill. */
  protected abstract List<String> values(String table);

  protected boolean merges() {
    return true;
  }

  @BeforeEach
  void restoreFixture(@TempDir Path folder) throws IOException {
    fixture = new ReleaseFixture(name, folder);
    target = restore();
  }

  protected Load load(String input, String table) {
    return Load.from(fixture.path("in/" + input)).to(target).table(table).jobs(1);
  }

  @Test
  void aLoadIdStillCountsAndItsWaybillIsInTheHistory() throws IOException {
    Load orders = load("orders.csv", "orders").mode(Mode.APPEND);

    assertThat(orders.loadId("first").run().status()).isEqualTo(Waybill.Status.ALREADY_LOADED);
    assertThat(values("orders")).containsExactly("one", "two");

    Files.writeString(fixture.path("in/orders.csv"), "id,v\n3,tri\n");
    orders.loadId("later").run();

    assertThat(values("orders")).containsExactly("one", "two", "tri");
    List<String> history = new ArrayList<>();
    for (String text : History.of(target, 100)) {
      JsonNode waybill = new ObjectMapper().readTree(text);
      if (waybill.at("/tables/0/name").asText().endsWith("orders")) {
        history.add(waybill.path("load_id").asText() + " " + waybill.at("/tables/0/rows_loaded"));
      }
    }
    assertThat(history).containsExactlyInAnyOrder("later 1", "first 2");
  }

  @Test
  void anAppendKnowsTheRowsAtItsCursor() throws IOException {
    Files.writeString(
        fixture.path("in/events.csv"),
        """
        0,too old,2025-03-11 10:00:00+00,,,,,,
        3,twin,2025-03-11 11:00:00.25+00,3.25,1e300,2025-03-11,2025-03-11 12:00:00.5,true,
        5,late,2025-03-11 10:15:00+00,,,,,,
        6,tie,2025-03-11 11:00:00.25+00,,,,,,
        7,new,2025-03-12 00:00:00+00,,,,,,
        8,undated too,,,,,,,
        """,
        APPEND);
    // The types are given, as MariaDB's columns do not tell that they hold instants and booleans.
    Load events =
        load("events.csv", "events")
            .type("changed", "TIMESTAMPTZ")
            .type("paid", "BOOLEAN")
            .mode(Mode.APPEND)
            .cursor("changed")
            .lookback("1h");

    assertThat(events.run().rowsLoaded()).isEqualTo(5);
    assertThat(events.run().rowsLoaded()).isZero();

    assertThat(values("events"))
        .containsExactly(
            "old",
            "recent",
            "twin",
            "twin",
            "twin",
            "undated",
            "late",
            "tie",
            "new",
            "undated too");
  }

  @Test
  void aLoadFromADatabaseGoesOnFromItsCursor() {
    ReleaseFixture.query(
        "jdbc:duckdb:" + fixture.path("in/source.duckdb"),
        """
        CREATE TABLE stock (id BIGINT, v VARCHAR, changed BIGINT);
        INSERT INTO stock VALUES (1, 'below the cursor', 10), (3, 'tri', 30), (4, 'for', 30), (5, 'fiv', 40)""");

    load("source.duckdb", "stock")
        .fromTable("stock")
        .mode(merges() ? Mode.MERGE : Mode.APPEND)
        .key("id")
        .cursor("changed")
        .lookback("0")
        .run();

    assertThat(values("stock")).containsExactly("one", "two", "tri", "for", "fiv");
  }

  @Test
  void loadedFilesAreNotLoadedAgain() throws IOException {
    Files.writeString(fixture.path("in/drop/4.csv"), "id,v\n4,for\n");

    TableReport report = load("drop", "drops").mode(Mode.APPEND).newFiles().run().tables().get(0);

    assertThat(values("drops")).containsExactly("one", "two", "tri", "for");
    assertThat(report.notices()).noneMatch(notice -> notice.contains("changed"));
  }
}
