package dev.waybill.jdbc.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.Mode;
import dev.waybill.jdbc.JdbcRepeatingSuite;
import java.io.IOException;
import java.nio.file.Files;
import java.time.ZoneId;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class MariaDbRepeatingTest extends JdbcRepeatingSuite {
  private final MariaDbDatabase database = new MariaDbDatabase();

  @Override
  protected MariaDbDatabase target() {
    return database;
  }

  @Override
  protected String caselessText() {
    return "VARCHAR(9)";
  }

  /** ALTER TABLE would commit by itself. */
  @Override
  @ParameterizedTest
  @EnumSource(
      value = Mode.class,
      names = {"APPEND"})
  protected void aTableEvolvesOnlyWhenAskedAndOnlyWithItsRows(Mode mode) throws IOException {
    assertThat(refusal(load("id\n1\n", mode).evolve())).hasMessageContaining("own commit");
  }

  /** A new table would take instants only in the zone of its first load. */
  @Override
  @Test
  protected void aLookbackFindsRowsThatCommitLate() throws IOException {
    database.execute("CREATE TABLE t (id INTEGER, seen TIMESTAMP(6) NULL)");
    super.aLookbackFindsRowsThatCommitLate();
  }

  @Test
  void aFilesInstantsAndBooleansJoinTheColumnsThatWereMadeForThem() throws IOException {
    ZoneId berlin = ZoneId.of("Europe/Berlin");
    load("id,seen,paid\n1,2031-02-03T09:00:00+01:00,true\n", Mode.APPEND).timeZone(berlin).run();
    Load second = load("id,seen,paid\n2,2031-02-03T08:30:00Z,false\n", Mode.APPEND);

    assertThat(refusal(second)).hasMessageContaining("--time-zone Europe/Berlin");
    second.timeZone(berlin).verifyValues().run();
    load("id,paid\n3,6\n", Mode.APPEND).run();

    assertThat(values("seen"))
        .containsExactly("2031-02-03 09:00:00.000000", "2031-02-03 09:30:00.000000", null);
    assertThat(values("paid")).containsExactly("1", "0", "6");
  }

  @Test
  void aFilesInstantsJoinAnyOtherDatetimeColumnOnceTheirTypeIsNamed() throws IOException {
    database.execute("CREATE TABLE t (id INTEGER, seen DATETIME)");
    Load load = load("id,seen\n1,2031-02-03T09:00:00+01:00\n", Mode.APPEND);

    assertThat(refusal(load)).hasMessageContaining("seen");
    load.type("seen", "TIMESTAMPTZ").run();
    assertThat(values("seen")).containsExactly("2031-02-03 08:00:00");
  }

  @Test
  void anEntryThatACrashLeftCountsOnlyIfItsTablesWerePublished() throws IOException {
    load("id\n1\n", Mode.CREATE).loadId("first").run();
    assertThat(database.tables()).containsExactly("t");
    database.execute(
        """
        INSERT INTO _waybill_loads (load_id, waybill, witness)
        SELECT id, replace(waybill, 'first', id), awaited FROM _waybill_loads,
          (SELECT 'before' AS id, '_waybill_done_a' AS awaited UNION SELECT 'after', '_waybill_done_b') crashed""");
    database.execute("CREATE TABLE _waybill_done_b (id INTEGER)");

    for (String id : List.of("after", "before", "after", "before")) {
      load("id\n%s\n".formatted(id.length()), Mode.APPEND).loadId(id).run();
    }

    assertThat(values("id")).containsExactly("1", "6");
    assertThat(database.tables()).containsExactly("t");
  }

  @Test
  void newAndExistingTablesTogetherCannotHaveALoadId() throws IOException {
    load("id\n1\n", Mode.CREATE).run();
    Files.writeString(folder.resolve("other.csv"), "id\n1\n");
    Load both = Load.from(folder).to(database.location()).table("{file}").mode(Mode.APPEND);

    assertThat(refusal(both.loadId("night"))).hasMessageContaining("by themselves");
    assertThat(database.tables()).containsExactly("t");
    assertThat(values("id")).containsExactly("1");
  }
}
