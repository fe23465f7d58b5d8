package dev.waybill.compat.lakexpress;

import static java.util.Objects.requireNonNull;

import dev.waybill.testkit.MariaDbServer;
import org.junit.jupiter.api.Test;

/** What the settings of a source's or a log's server do to a job. */
class LakeXpressServerTest extends JobTestBase {
  private static final String LAGGING =
      "--output_dir OUT -i t --incremental_table t:at:datetime --incremental_safety_lag 600";

  @Test
  void theLagHoldsForLocalTimesOfPostgresWestOfUtc() {
    site.shop.execute("ALTER DATABASE " + site.shop.name() + " SET timezone = 'America/Lima'");
    site.change(
        "CREATE TABLE hr.t AS SELECT now() AT TIME ZONE 'America/Lima' - age AS at FROM unnest('{1 minute, 1 hour}'::interval[]) age");

    site.flat(LAGGING).exited(0, "exported 1 row");
  }

  @Test
  void theLagHoldsForLocalTimesOfMariaDbWestOfUtc() {
    MariaDbServer.Database database = MariaDbServer.shared().newDatabase();
    database.execute(
        """
        CREATE TABLE t (at datetime(6));
        SET time_zone = '-05:00';
        INSERT INTO t VALUES (now() - INTERVAL 1 MINUTE), (now() - INTERVAL 1 HOUR);
        SET GLOBAL time_zone = '-05:00'""");
    site.entries.put(
        "shop",
        "{'ds_type':'mariadb','info':{'username':'root','host':'127.0.0.1','port':%s,'database':'%s'}}"
            .formatted(database.port(), database.name()));
    try {
      site.flat(LAGGING).exited(0, "exported 1 row");
    } finally {
      database.execute("SET GLOBAL time_zone = '+05:45'");
    }
  }

  @Test
  void noLogIsMadeWhereItWouldBePublished() {
    site.shop.execute("CREATE PUBLICATION everything FOR ALL TABLES");
    site.entries.put("log", site.entries.get("shop"));

    site.flat("--output_dir OUT").exited(10, "everything", "another database");
    site.shop.execute("CREATE TABLE public._waybill_lx_format (free int)");
  }

  @Test
  void aKeyForTlsIsHeededOrRefused() {
    String plain = requireNonNull(site.entries.get("shop"));
    site.entries.put("shop", plain.replace("'port'", "'ssl':true,'port'"));
    site.flat("--output_dir OUT").exited(10, "\"ssl\"", "sslmode");

    site.entries.put("shop", plain);
    site.entries.put(
        "log", plain.replace("'port'", "'sslmode':'verify-ca','sslrootcert':'absent.pem','port'"));
    site.flat("--output_dir OUT").exited(31, "cannot connect to PostgreSQL");
  }
}
