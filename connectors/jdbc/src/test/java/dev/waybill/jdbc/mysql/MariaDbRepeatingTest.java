package dev.waybill.jdbc.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.MergeCounts;
import dev.waybill.api.Mode;
import dev.waybill.jdbc.MariaDbAndSqliteSuite;
import java.io.IOException;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MariaDbRepeatingTest extends MariaDbAndSqliteSuite {
  private final MariaDbDatabase database = new MariaDbDatabase();

  @Override
  protected MariaDbDatabase target() {
    return database;
  }

  @Override
  protected String caselessText() {
    return "VARCHAR(9)";
  }

  /** A new table would take instants only in the zone of its first load. */
  @Test
  void aLookbackFindsRowsThatCommitLate() throws IOException {
    database.execute("CREATE TABLE t (id INTEGER, seen TIMESTAMP(6) NULL)");
    String first = "id,seen\n1,2021-02-03T08:55:00Z\n2,2021-02-03T09:00:00Z\n";
    load(first, Mode.APPEND).cursor("seen").lookback("10m").run();

    Load late =
        load(first + "3,2021-02-03T08:51:00Z\n", Mode.APPEND)
            .cursor("seen")
            .lookback("1 hour")
            .timeZone(ZoneId.of("Asia/Tokyo"));

    assertThat(late.run().tables().get(0).skipped()).isEqualTo(Map.of("previously loaded row", 2L));
    assertThat(values("id")).containsExactly("1", "2", "3");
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
  void aWidenedColumnKeepsTheRestOfItsDefinition() throws IOException {
    database.execute(
        """
        CREATE TABLE t (
          id SMALLINT AUTO_INCREMENT PRIMARY KEY COMMENT 'a,\\nb',
          code VARCHAR(2) CHARACTER SET latin1 COLLATE latin1_bin NOT NULL DEFAULT 'x',
          seen TIMESTAMP NULL ON UPDATE CURRENT_TIMESTAMP) DEFAULT CHARSET=ascii;
        INSERT INTO t VALUES (1, 'a', NULL)""");

    load(
            "id,code,seen,note\n70000,long,2031-02-03T04:05:06.5Z,日\n1,é,2031-01-01T00:00:00Z,b\n",
            Mode.MERGE)
        .evolve()
        .run();

    assertThat(values("code")).containsExactly("é", "long");
    assertThat(values("note")).containsExactly("b", "日");
    assertThat(database.query("SELECT unix_timestamp(seen) FROM t ORDER BY id"))
        .containsExactly("1924992000.000000", "1927857906.500000");
    assertThat(
            database.query(
                "SELECT concat_ws('|', column_type, collation_name, is_nullable, column_default, extra, column_comment) FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name = 't' AND column_name IN ('id', 'code') ORDER BY ordinal_position"))
        .containsExactly("bigint(20)|NO|auto_increment|a,\nb", "longtext|latin1_bin|NO|'x'||");
  }

  @Test
  void aMergesStageChangesNoValueOfAnyType() throws IOException {
    database.execute(
        """
        CREATE TABLE t (
          id INT PRIMARY KEY, size ENUM('s', 'l') NOT NULL, flags BIT(3), doc JSON, share FLOAT,
          seen TIMESTAMP NOT NULL DEFAULT CURRENT_TIMESTAMP ON UPDATE CURRENT_TIMESTAMP)""");
    String rows =
        "id,size,flags,doc,share,seen\n1,s,5,[1],0.5,2031-01-01T00:00:00Z\n2,%s,2,[],1,2031-01-01T00:00:00Z\n";
    load(rows.formatted("s"), Mode.MERGE).run();

    assertThat(load(rows.formatted("l"), Mode.MERGE).run().tables().get(0).merged())
        .isEqualTo(new MergeCounts(0, 1, 1));
    assertThat(
            database.query(
                "SELECT concat_ws('|', size, flags + 0, doc, share, unix_timestamp(seen)) FROM t ORDER BY id"))
        .containsExactly("s|5|[1]|0.5|1924992000", "l|2|[]|1|1924992000");
  }

  @Test
  void withoutAUniqueKeyTextMustMatchExactly() throws IOException {
    target().execute("CREATE TABLE t (id %1$s PRIMARY KEY, note %1$s)".formatted(caselessText()));
    load("id,note\na,x\n", Mode.MERGE).run();

    load("id,note\nc,X\n", Mode.MERGE).key("note").run();

    assertThat(values("id")).containsExactly("a", "c");
    assertThat(values("note")).containsExactly("x", "X");
  }
}
