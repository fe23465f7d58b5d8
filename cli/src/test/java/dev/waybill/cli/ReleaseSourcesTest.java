package dev.waybill.cli;

import static dev.waybill.testkit.ReleaseFixture.digest;
import static dev.waybill.testkit.ReleaseFixture.query;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.waybill.Load;
import dev.waybill.api.Mode;
import dev.waybill.api.TableReport;
import dev.waybill.testkit.PostgresServer;
import dev.waybill.testkit.ReleaseFixture;
import dev.waybill.testkit.storage.S3Server;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Each kind of source is recognised by what a release stored of it. A server's port is in its
 * digests, so those tests put the release's digest for their own server into a fixture.
 */
class ReleaseSourcesTest {
  @TempDir Path folder;

  private List<String> sql(String statement) {
    return query("jdbc:duckdb:" + folder.resolve("shop.duckdb"), statement);
  }

  private Load from(Object source) {
    return Load.from(source.toString()).to(folder.resolve("shop.duckdb"));
  }

  @Test
  void partsOfEachFileFormatAreKept() throws IOException {
    ReleaseFixture fixture = new ReleaseFixture("duckdb-sources", folder);

    List<TableReport> tables =
        from(fixture.path("in/formats"))
            .table("{file}")
            .rejects(fixture.path("rejects.jsonl"))
            .resume()
            .run()
            .tables();

    assertThat(tables)
        .filteredOn(table -> table.notices().stream().anyMatch(text -> text.startsWith("resumed")))
        .extracting(table -> table.name().name())
        .containsExactlyInAnyOrder("arrow", "book", "json", "parquet");
    assertThat(sql("SELECT v FROM stopper")).containsExactly("one");
  }

  @Test
  void aDatabasesTableOfManyTypesIsKept() throws IOException {
    Path source = new ReleaseFixture("duckdb-sources", folder).path("source.duckdb");
    query("jdbc:duckdb:" + source, "UPDATE typed SET v = 'ONE'; UPDATE unread SET v = 'two'");

    from(source)
        .keepKeys()
        .where("CASE WHEN v = 'bad' THEN error('a bad row') ELSE true END")
        .resume()
        .run();

    assertThat(sql("SELECT v FROM typed UNION ALL SELECT v FROM unread"))
        .containsExactly("one", "two");
  }

  @Test
  void aServersTableIsKeptForATableWithAKey() throws IOException {
    ReleaseFixture fixture = new ReleaseFixture("duckdb-sources", folder);
    PostgresServer.Database shop = PostgresServer.shared().newDatabase();
    shop.execute(Files.readString(fixture.path("in/served.sql")));
    shop.execute("UPDATE served SET v = 'ONE'; UPDATE stopped SET v = 'two'");
    sql(
        """
        UPDATE _waybill.parts SET note = regexp_replace(note, '("the sources":")[^"]+', '\\1%s')
        WHERE table_name IN ('main.served', 'main.stopped')"""
            .formatted(digest("[" + shop.url() + "]")));

    from(shop.url()).mode(Mode.APPEND).where("1 / (strpos(v, 'bad') - 1) < 0").resume().run();

    assertThat(sql("SELECT v FROM served UNION ALL SELECT v FROM stopped"))
        .containsExactly("one", "two");
  }

  /** Merges the source's rows 1, which is below the stored cursor, and 4 into table stock. */
  private void assertCursorIsFound(Load load, String... nameParts) throws IOException {
    new ReleaseFixture("duckdb", folder);
    sql(
        "UPDATE _waybill.states SET state = regexp_replace(state, '\"[0-9a-f]{8}\"', '\"%s\"') WHERE table_name = 'main.stock'"
            .formatted(digest(String.join("\0", nameParts)).substring(0, 8)));

    load.table("stock").mode(Mode.MERGE).key("id").cursor("changed").lookback("0").run();

    assertThat(sql("SELECT v FROM stock ORDER BY id")).containsExactly("one", "two", "tri", "for");
  }

  private static PostgresServer.Database shop() {
    PostgresServer.Database shop = PostgresServer.shared().newDatabase();
    shop.execute(
        "CREATE TABLE stock (id, v, changed) AS VALUES (1, 'below', 10), (4, 'for', 40); GRANT SELECT ON stock TO PUBLIC");
    return shop;
  }

  private static String withoutLogin(PostgresServer.Database database) {
    return "postgresql://127.0.0.1:%s/%s".formatted(database.port(), database.name());
  }

  @Test
  void theCursorOfAServersTable() throws IOException {
    PostgresServer.Database shop = shop();
    String url = shop.url(PostgresServer.shared().newUser("pw"), "pw") + "?sslmode=disable";

    assertCursorIsFound(
        from(url).fromTable("stock").where("id > 0"),
        "null",
        "id > 0",
        withoutLogin(shop),
        "public",
        "stock");
  }

  @Test
  void theCursorOfAServersQuery() throws IOException {
    PostgresServer.Database shop = shop();

    assertCursorIsFound(
        from(shop.url()).withQuery("TABLE stock"),
        "TABLE stock",
        "null",
        withoutLogin(shop),
        "null",
        "null");
  }

  @Test
  void theCursorOfAWebApi() throws IOException {
    byte[] records =
        "[{\"id\":1,\"v\":\"below\",\"changed\":10},{\"id\":4,\"v\":\"for\",\"changed\":40}]"
            .getBytes(UTF_8);
    HttpServer api =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    api.createContext(
        "/",
        exchange -> {
          try (exchange) {
            exchange.sendResponseHeaders(200, records.length);
            exchange.getResponseBody().write(records);
          }
        });
    api.start();
    try {
      String url = "http://127.0.0.1:" + api.getAddress().getPort() + "/stock";

      assertCursorIsFound(
          from("rest:" + url + "?shop=7&api_key=k3y-of-today&kind=all"),
          "null",
          "null",
          url + "[kind=all, shop=7] null");
    } finally {
      api.stop(0);
    }
  }

  @Test
  void aFileThatWasLoadedFromAStore() throws Exception {
    new ReleaseFixture("duckdb", folder);
    try (S3Server.Bucket bucket = S3Server.shared().newBucket()) {
      byte[] loaded = "id,v\n1,one\n".getBytes(UTF_8);
      bucket.put("drop/1.csv", loaded);
      bucket.put("drop/4.csv", "id,v\n4,for\n");
      sql(
          """
          UPDATE _waybill.states SET state = '{"format":1,"cursors":{},"files":{"s3://%s/drop/1.csv#%s":"11 \\"%s\\""}}'
          WHERE table_name = 'main.drops'"""
              .formatted(
                  bucket.name(),
                  digest("endpoint=" + bucket.proxy().endpoint()),
                  HexFormat.of().formatHex(MessageDigest.getInstance("MD5").digest(loaded))));

      TableReport report =
          from(bucket.url("drop/"))
              .table("drops")
              .mode(Mode.APPEND)
              .newFiles()
              .run()
              .tables()
              .get(0);

      assertThat(sql("SELECT v FROM drops ORDER BY id"))
          .containsExactly("one", "two", "tri", "for");
      assertThat(report.notices()).noneMatch(notice -> notice.contains("changed"));
    }
  }
}
