package dev.waybill.jdbc.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.Mode;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Loads into a table of another database than the URL's. */
class MariaDbHistoryTest {
  private final MariaDbDatabase open = new MariaDbDatabase();
  private final MariaDbDatabase secret = new MariaDbDatabase();

  private void loadUpTo(int rows, MariaDbDatabase url) {
    Load.query("FROM range(" + rows + ") t(id) WHERE id >= 0")
        .to(url.location())
        .table(secret.server.name() + ".pay")
        .mode(Mode.APPEND)
        .cursor("id")
        .cursorName("pay")
        .run();
  }

  private List<String> ids() {
    return secret.query("SELECT id FROM pay ORDER BY id");
  }

  @Test
  void aCursorIsKeptWithItsTableWhicheverDatabaseTheUrlNames() {
    loadUpTo(2, open);
    loadUpTo(3, open);
    assertThat(open.query("SELECT state FROM _waybill_states")).isEmpty();

    loadUpTo(4, secret);
    assertThat(ids()).containsExactly("0", "1", "2", "3");
  }

  @Test
  void aCursorInTheUrlsDatabaseGoesOnAndMoves() {
    loadUpTo(2, open);
    open.execute(
        "INSERT INTO _waybill_states SELECT * FROM %1$s._waybill_states; DROP TABLE %1$s._waybill_states"
            .formatted(secret.server.name()));

    loadUpTo(3, open);
    loadUpTo(4, open);
    assertThat(ids()).containsExactly("0", "1", "2", "3");
    assertThat(open.query("SELECT state FROM _waybill_states")).isEmpty();
  }

  @Test
  void theUrlsDatabaseLearnsNoValueOfTheTable() {
    Load load =
        Load.query("SELECT 'canary' AS name")
            .to(open.location())
            .table(secret.server.name() + ".pay")
            .mode(Mode.APPEND)
            .cursor("name");
    load.run();

    assertThat(load.run().tables().get(0).decisions()).anyMatch(text -> text.contains("canary"));
    assertThat(
            open.query(
                "SELECT waybill FROM _waybill_loads UNION SELECT state FROM _waybill_states"))
        .hasSize(2)
        .noneMatch(text -> text.contains("canary"));
  }

  @Test
  void aStrayEntryStopsNoLoad() {
    loadUpTo(1, open);
    open.execute("INSERT INTO _waybill_loads (load_id, waybill) VALUES ('nightly', 'x')");

    Load.query("SELECT 7 AS id").to(open.location()).table("t").loadId("nightly").run();
    assertThat(open.query("SELECT id FROM t")).containsExactly("7");
  }
}
