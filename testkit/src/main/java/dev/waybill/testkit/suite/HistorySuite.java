package dev.waybill.testkit.suite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.History;
import dev.waybill.Load;
import dev.waybill.api.Ability;
import dev.waybill.api.Mode;
import dev.waybill.api.Waybill;
import dev.waybill.testkit.Route;
import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What a target remembers of its loads, to which the route of the rows makes no difference. */
abstract class HistorySuite extends TargetSuite {
  HistorySuite(TargetConformance system, Route route) {
    super(system, route);
  }

  @BeforeEach
  void needsHistory() {
    assumeAbility(Ability.HISTORY);
  }

  @Test
  void aFailedLoadDoesNotMoveTheCursor() throws IOException {
    run(load("id\n1\n", Mode.APPEND).cursor("id"));
    refusal(load("id\n1\n2\n3\n", Mode.APPEND).cursor("id").check("id < 3"));

    run(load("id\n1\n2\n", Mode.APPEND).cursor("id"));

    assertThat(values("id")).containsExactly("1", "2");
  }

  @Test
  void aCursorNeverGuessesWhatATableHolds() throws IOException {
    run(load("id\n1\n9\n", Mode.APPEND).cursor("id"));
    run(load("id\n1\n", Mode.REPLACE));

    assertThat(refusal(load("id\n1\n2\n", Mode.APPEND).cursor("id")))
        .hasMessageContaining("--mode replace");
    run(load("id\n1\n2\n", Mode.REPLACE).cursor("id"));
    run(load("id\n1\n2\n3\n", Mode.APPEND).cursor("id"));
    run(load("id\n0\n", Mode.APPEND).cursor("id").cursorName("other shop"));

    assertThat(values("id")).containsExactly("0", "1", "2", "3");
  }

  @Test
  void theSameLoadIdAgainDoesNothingAndTheHistoryHasEachLoad() throws IOException {
    run(load("id\n1\n", Mode.CREATE).loadId("it's night 1"));
    assertThat(load("id\n1\n", Mode.CREATE).loadId("it's night 1").run().status())
        .isEqualTo(Waybill.Status.ALREADY_LOADED);
    refusal(load("id\n0\n", Mode.APPEND).loadId("night 2").check("id > 0"));
    run(load("id\n2\n3\n", Mode.APPEND).loadId("night 2"));

    assertThat(values("id")).containsExactly("1", "2", "3");
    assertThat(History.of(target().location(), 10))
        .satisfiesExactly(
            newer -> assertThat(newer).contains("\"load_id\":\"night 2\"", "\"rows_loaded\":2"),
            older -> assertThat(older).contains("it's night 1", "\"rows_loaded\":1"));
  }

  @Test
  void anIdCountsForTheTablesThatItLoadedWhileTheyExist() throws IOException {
    String id = "night ".repeat(33) + "ID";
    run(load("id\n1\n", Mode.APPEND).loadId(id).table("a"));
    Load second = load("id\n1\n", Mode.APPEND).loadId(id);
    assertThat(second.run().loadId()).isEqualTo(id);
    assertThat(second.run().status()).isEqualTo(Waybill.Status.ALREADY_LOADED);
    assertThat(values("id")).containsExactly("1");

    target().drop("a");
    assertThat(second.run().status()).isEqualTo(Waybill.Status.ALREADY_LOADED);
    target().drop("t");
    run(second);
    assertThat(values("id")).containsExactly("1");

    target().drop("t");
    run(load("id\n0\n", Mode.CREATE));
    run(load("id\n1\n", Mode.APPEND).loadId(id));
    assertThat(second.run().status()).isEqualTo(Waybill.Status.ALREADY_LOADED);
    assertThat(values("id")).containsExactly("0", "1");
  }
}
