package dev.waybill.mongodb;

import static dev.waybill.mongodb.TestDatabase.assumeRealServer;
import static org.assertj.core.api.Assertions.assertThat;

import com.mongodb.client.model.Collation;
import com.mongodb.client.model.CollationStrength;
import com.mongodb.client.model.CreateCollectionOptions;
import de.bwaldvogel.mongo.bson.Document;
import de.bwaldvogel.mongo.exception.MongoServerError;
import dev.waybill.Load;
import dev.waybill.api.Absent;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.Location;
import dev.waybill.api.Mode;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.bson.BsonDocument;
import org.junit.jupiter.api.Test;

class MongoSourceTest extends MongoTestBase {
  private static final String COUNTS = "SELECT concat(count(*), ' ', count(DISTINCT n)) FROM t";

  private final List<Document> finds = new CopyOnWriteArrayList<>();

  private void insertOrders() {
    insert(
        "orders",
        "{_id: 1, qty: 10, note: 'first', at: ISODate('2021-02-02T23:59:59.999Z')}",
        "{_id: 2, qty: 20, note: '', at: ISODate('2021-02-03T00:00:00Z')}",
        "{_id: 3, qty: 30}");
  }

  private void watchFinds() {
    server.tamper(
        (command, request, usual) -> {
          if (command.equals("find")) {
            finds.add(request);
          }
          return usual.get();
        });
  }

  @Test
  void everyCollectionIsCopiedUnderItsNameEvenIfEmpty() {
    insertOrders();
    database.createCollection("fs.files");
    load().keepKeys().run();
    assertThat(copy().tables()).containsExactly("fs.files", "orders");
    assertThat(column("orders", "note")).containsExactly("VARCHAR", "first", "", null);
    assertThat(copy().query("SELECT count(_id) FROM \"fs.files\"")).containsExactly("0");
    assertThat(
            copy()
                .query(
                    "SELECT constraint_text FROM duckdb_constraints() WHERE table_name = 'orders'"))
        .contains("PRIMARY KEY(_id)");
  }

  @Test
  void patternsAddUpAndExclusionsTakeAway() {
    Stream.of("sales_2029", "sales_old", "fs.files", "fs.chunks", "staff", "stock")
        .forEach(database::createCollection);
    assertRefused(
        load().fromTable("staff").fromTable("odrers*"),
        ErrorCode.SOURCE_NOT_FOUND,
        "odrers*",
        "stock");
    load()
        .fromTable("sales_*")
        .fromTable("fs.*")
        .fromTable(database.getName() + ".staff")
        .exclude("*old")
        .exclude("fs.chunks")
        .run();
    Load.from(server.url().replace(database.getName(), database.getName() + ".stock"))
        .to(copy().location())
        .run();
    assertThat(copy().tables()).containsExactly("fs.files", "sales_2029", "staff", "stock");
  }

  @Test
  void aViewIsReadOnlyByItsName() {
    assumeRealServer("the fake has no views");
    insertOrders();
    database.createView("big", "orders", List.of(BsonDocument.parse("{$match: {qty: {$gt: 10}}}")));
    assertThat(load().run().tables().get(0).notices())
        .anySatisfy(notice -> assertThat(notice).contains("1 view", "big"));
    load().fromTable("big").run();
    assertThat(column("big", "qty")).containsExactly("BIGINT", "20", "30");
  }

  @Test
  void aQueryIsAFilterAndSelectAndWhereFollowIt() {
    insertOrders();
    insert("other", "{_id: 1}");
    assertRefused(load().withQuery("{}"), ErrorCode.INVALID_OPTION, "--from-table");
    load().fromTable("orders").withQuery("{at: {$gte: ISODate('2021-02-03')}}").table("a").run();
    assertThat(column("a", "qty")).containsExactly("BIGINT", "20");
    long read =
        load()
            .fromTable("orders")
            .withQuery("{\"qty\": {\"$gt\": 10}};")
            .select("_id, qty * 2 AS twice")
            .where("_id <> 2")
            .run()
            .tables()
            .get(0)
            .rowsRead();
    assertThat(read).isEqualTo(1);
    assertThat(column("orders", "twice")).containsExactly("BIGINT", "60");
  }

  @Test
  void aMistakeInAFilterIsTheUsersToMend() {
    insertOrders();
    for (String query :
        List.of("SELECT * FROM orders", "{qty: ", "{qty: 10}, {note: 1}", "[{$match: {}}]")) {
      assertRefused(load().withQuery(query), ErrorCode.INVALID_SQL, "not a MongoDB filter");
    }
    assertRefused(load().withQuery("{qty: {$nope: 1}}"), ErrorCode.INVALID_SQL, "$nope");
    assertRefused(load().splitBy("qty"), ErrorCode.INVALID_OPTION, "_id");
  }

  @Test
  void rangesLoseNoIdOfAnotherType() {
    List<String> others =
        List.of(
            "null",
            "true",
            "0.5",
            "{$numberDouble: 'NaN'}",
            "NumberDecimal('150.5')",
            "'200'",
            "{a: 1}",
            "MinKey",
            "MaxKey",
            "ObjectId('ffeeddccbbaa998877665544')",
            "ISODate('2021-02-03')",
            "BinData(0, 'AA==')");
    insert(
        "t", 400, i -> "{_id: %s, n: %s}".formatted(i % 2 == 0 ? i : "NumberLong(" + i + ")", i));
    insert("t", others.size(), i -> "{_id: %s, n: %s}".formatted(others.get(i), -1 - i));
    assertThat(load().splitBy("_id").run().tables().get(0).decisions())
        .contains("read in 4 ranges of _id");
    assertThat(copy().query(COUNTS)).containsExactly("412 412");
    assertThat(copy().query("SELECT count(DISTINCT _id) FROM t")).containsExactly("411");
  }

  @Test
  void aLargeCollectionIsReadInRangesUnasked() {
    insert("t", 20_000, i -> "{n: " + i + "}");
    assertThat(load().run().tables().get(0).decisions()).contains("read in 2 ranges of _id");
    assertThat(copy().query(COUNTS)).containsExactly("20000 20000");
  }

  @Test
  void rangesFollowTheCollation() {
    assumeRealServer("the fake has no collations");
    Collation collation =
        Collation.builder()
            .locale("sv")
            .collationStrength(CollationStrength.PRIMARY)
            .numericOrdering(true)
            .build();
    database.createCollection("t", new CreateCollectionOptions().collation(collation));
    insert("t", 400, i -> "{_id: '%s%s', n: %s}".formatted("aBäZ".charAt(i % 4), i, i));
    load().splitBy("_id").run();
    assertThat(copy().query(COUNTS)).containsExactly("400 400");
  }

  @Test
  void boundsKeepTheOrderThatTheServerGaveThem() {
    insert("t", "{_id: 'a'}");
    List<Document> collated =
        Stream.of("a", "B", "c", "D").map(id -> new Document("_id", id)).toList();
    server.tamper(
        (command, request, usual) -> {
          Document answer = usual.get();
          if (command.equals("aggregate")) {
            ((Document) answer.get("cursor")).put("firstBatch", collated);
          }
          return answer;
        });
    assertThat(Filters.ranges(IdBounds.find(collection("t"), 4)))
        .containsExactly(
            BsonDocument.parse("{_id: {$not: {$gte: 'B'}}}"),
            BsonDocument.parse("{_id: {$gte: 'B', $lt: 'c'}}"),
            BsonDocument.parse("{_id: {$gte: 'c', $lt: 'D'}}"),
            BsonDocument.parse("{_id: {$gte: 'D'}}"));
  }

  @Test
  void aCursorReadsOnlyWhatIsNewAndMergesById() {
    insertOrders();
    watchFinds();
    load().mode(Mode.MERGE).cursor("at").run();
    collection("orders")
        .replaceOne(
            BsonDocument.parse("{_id: 2}"),
            BsonDocument.parse("{qty: 21, at: ISODate('2021-02-04T00:00:00Z')}"));
    insert("orders", "{_id: 4, qty: 40, at: ISODate('2021-02-03T00:00:00Z')}", "{_id: 5, qty: 50}");
    finds.clear();
    load().mode(Mode.MERGE).cursor("at").run();
    assertThat(column("orders", "qty")).containsExactly("BIGINT", "10", "21", "30", "40", "50");
    assertThat(finds.get(finds.size() - 1).get("filter").toString())
        .contains("$lt", "2021-02-02T23:00:00Z");
  }

  @Test
  void aMergeClearsARemovedFieldUnlessAskedToKeepIt() {
    insert("t", "{_id: 1, a: 1, b: 2}", "{_id: 2, a: 3, b: 4}");
    load().run();
    collection("t").deleteMany(new BsonDocument());
    insert("t", "{_id: 1, a: 5}", "{_id: 2, a: null}");
    String rows = "SELECT concat_ws(' ', _id, a, b) FROM t ORDER BY _id";

    load().mode(Mode.MERGE).run();
    assertThat(copy().query(rows)).containsExactly("1 5", "2");

    collection("t").deleteMany(new BsonDocument());
    insert("t", "{_id: 1, b: 6}", "{_id: 2, a: 7}");
    load().mode(Mode.MERGE).absent(Absent.KEEP).run();
    assertThat(copy().query(rows)).containsExactly("1 5 6", "2 7");
  }

  @Test
  void anObjectIdIsACursorToo() {
    IntFunction<String> document =
        i ->
            "{_id: ObjectId('65000000000000000000000%s'), n: %s}"
                .formatted(Integer.toHexString(i), i);
    insert("t", 10, document);
    watchFinds();
    load().mode(Mode.APPEND).cursor("_id").where("n >= 0").run();
    insert("t", document.apply(10));
    load().mode(Mode.APPEND).cursor("_id").where("n >= 0").run();
    assertThat(finds.get(finds.size() - 1).get("filter").toString())
        .contains("$lt", "650000000000000000000009");
    collection("t").deleteMany(new BsonDocument());
    load().mode(Mode.APPEND).cursor("_id").where("n >= 0").run();
    assertThat(copy().query(COUNTS)).containsExactly("11 11");
  }

  @Test
  void aFailedLoginOrConnectionShowsNoPassword() {
    server.tamper(
        (command, request, usual) -> {
          if (command.equals("saslStart")) {
            throw new MongoServerError(18, "AuthenticationFailed", "Authentication failed.");
          }
          return usual.get();
        });
    String url = server.url().replace("//", "//ann:s3c:r@t/%@");
    Function<String, Load> load = text -> Load.from(text).to(copy().location());
    assertThat(
            List.of(
                assertRefused(load.apply(url), ErrorCode.ACCESS_DENIED, "authSource=admin"),
                assertRefused(
                    load.apply(url + "?replicaSet=none&serverSelectionTimeoutMS=100"),
                    ErrorCode.CONNECTION_FAILED,
                    "no server answers"),
                assertRefused(
                    load.apply(url.substring(0, url.lastIndexOf('/'))),
                    ErrorCode.UNSUPPORTED_LOCATION,
                    "names no database")))
        .allSatisfy(refusal -> assertThat(refusal).hasMessageNotContaining("s3c"));
  }

  @Test
  void askingTheConnectorNeedsNoDriver() throws Exception {
    URL[] withoutDriver =
        Stream.of(MongoConnector.class, Location.class)
            .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
            .toArray(URL[]::new);
    try (URLClassLoader loader =
        new URLClassLoader(withoutDriver, ClassLoader.getPlatformClassLoader())) {
      Class<?> location = loader.loadClass(Location.class.getName());
      Object connector =
          loader.loadClass(MongoConnector.class.getName()).getConstructor().newInstance();
      Object other =
          location.getMethod("of", String.class).invoke(null, "postgresql://127.0.0.1/shop");
      assertThat(connector.getClass().getMethod("serves", location).invoke(connector, other))
          .isEqualTo(false);
    }
  }
}
