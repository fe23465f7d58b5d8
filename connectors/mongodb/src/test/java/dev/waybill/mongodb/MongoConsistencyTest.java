package dev.waybill.mongodb;

import static org.assertj.core.api.Assertions.assertThat;

import de.bwaldvogel.mongo.bson.BsonTimestamp;
import de.bwaldvogel.mongo.bson.Document;
import de.bwaldvogel.mongo.exception.MongoServerError;
import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.Mode;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.bson.BsonDocument;
import org.junit.jupiter.api.Test;

/**
 * What a load sees of a database that changes, and of a server that drops snapshots and cursors.
 */
class MongoConsistencyTest extends MongoTestBase {
  private static final String COUNTS = "SELECT concat(count(*), ' ', count(DISTINCT n)) FROM t";

  private final List<Document> finds = new CopyOnWriteArrayList<>();
  private final AtomicBoolean expired = new AtomicBoolean();

  /**
   * More than one reply holds, not in their order, with ids of another type after the first
   * reply's.
   */
  private void insertMany() {
    insert("t", 9000, i -> "{_id: %s, n: %s}".formatted(i < 100 ? "'$" + i + "'" : 9000 - i, i));
  }

  private Load loadWith(String options) {
    return Load.from(server.url() + options).to(copy().location()).mode(Mode.REPLACE);
  }

  /**
   * Has the fake claim to be a cluster whose clock moves with each read.
   *
   * @param lastReply the number of the getMore at which the snapshot is gone
   */
  private void pretendSnapshots(int lastReply) {
    AtomicInteger replies = new AtomicInteger();
    expired.set(false);
    server.tamper(
        (command, request, usual) -> {
          Document concern = (Document) request.getOrDefault("readConcern", new Document());
          if (command.equals("getMore") && replies.incrementAndGet() == lastReply) {
            expired.set(true);
            throw tooOld();
          }
          if (expired.get() && "snapshot".equals(concern.get("level"))) {
            throw tooOld();
          }
          Document answer = usual.get();
          if (command.equalsIgnoreCase("isMaster")) {
            answer
                .append("msg", "isdbgrid")
                .append("maxWireVersion", 13)
                .append("logicalSessionTimeoutMinutes", 30);
          } else if (command.equals("find")) {
            finds.add(request);
            Object moment = concern.getOrDefault("atClusterTime", new BsonTimestamp(finds.size()));
            ((Document) answer.get("cursor")).put("atClusterTime", moment);
          }
          return answer;
        });
  }

  /** The sample has the first getMore, and the read the second. */
  private void loseCursorInTheRead(Runnable meanwhile) {
    AtomicInteger replies = new AtomicInteger();
    server.tamper(
        (command, request, usual) -> {
          if (command.equals("getMore") && replies.incrementAndGet() == 2) {
            expired.set(true);
            meanwhile.run();
            throw new MongoServerError(43, "CursorNotFound", "cursor id 7 not found");
          }
          return usual.get();
        });
  }

  private static MongoServerError tooOld() {
    return new MongoServerError(239, "SnapshotTooOld", "the read timestamp is too old");
  }

  private void set(String id, String fields) {
    collection("t").replaceOne(BsonDocument.parse("{_id: " + id + "}"), BsonDocument.parse(fields));
  }

  @Test
  void allCollectionsAndRangesAreReadAtOneMomentWhereTheServerCan() {
    insert("other", "{_id: 1}");
    insert("t", 100, i -> "{_id: %1$s, n: %1$s}".formatted(i));
    pretendSnapshots(0);
    assertThat(load().splitBy("_id").run().tables())
        .allSatisfy(table -> assertThat(table.decisions()).contains("read from one snapshot"));
    assertThat(finds.subList(1, finds.size()))
        .hasSizeGreaterThan(6)
        .allSatisfy(
            find ->
                assertThat(find.get("readConcern"))
                    .isEqualTo(
                        new Document("level", "snapshot")
                            .append("atClusterTime", new BsonTimestamp(1))));
  }

  @Test
  void aLoadThatOutlivesItsSnapshotIsRefusedUnlessItAsksForNone() {
    insertMany();
    // The sample has the first getMore, and the read the second.
    for (int reply = 1; reply <= 2; reply++) {
      pretendSnapshots(reply);
      Load load = reply == 1 ? loadWith("") : loadWith("").select("n").where("n >= 0");
      assertRefused(load, ErrorCode.LIMIT_EXCEEDED, "snapshot", "readConcernLevel=majority");
      assertThat(copy().tables()).isEmpty();
    }
    loadWith("?readConcernLevel=majority").run();
    assertThat(copy().query(COUNTS)).containsExactly("9000 9000");
  }

  @Test
  void theUrlMayDemandASnapshotOrDoWithout() {
    insertMany();
    assertRefused(loadWith("?readConcernLevel=snapshot"), ErrorCode.INVALID_OPTION, "replica sets");
    pretendSnapshots(1);
    assertRefused(
        loadWith("?readConcernLevel=snapshot"),
        ErrorCode.LIMIT_EXCEEDED,
        "minSnapshotHistoryWindowInSeconds");
    assertThat(loadWith("?readConcernLevel=majority").dryRun().run().tables().get(0).decisions())
        .anySatisfy(
            decision -> assertThat(decision).contains("without a snapshot", "readConcernLevel"));
  }

  @Test
  void aChangeDuringTheReadIsNotPassedByTheCursor() {
    insert("t", 9000, i -> "{_id: %s, At: 'a'}".formatted(i));
    // The first document has been read by then, and the last has not.
    loseCursorInTheRead(
        () -> {
          set("0", "{At: 'b'}");
          set("8999", "{At: 'c'}");
        });
    load().mode(Mode.MERGE).cursor("at").run();
    assertThat(expired).isTrue();
    pretendSnapshots(0);
    load().mode(Mode.MERGE).cursor("at").run();
    assertThat(copy().query("SELECT \"At\" FROM t WHERE _id IN (0, 8999) ORDER BY _id"))
        .containsExactly("b", "c");
  }

  @Test
  void aFieldThatAppearsAfterAllWereSurveyedIsNotDropped() {
    insert("t", "{_id: 1, n: 1}");
    AtomicInteger reads = new AtomicInteger();
    server.tamper(
        (command, request, usual) -> {
          // Each survey is followed by a read, which meets a new field.
          if (command.equals("find") && reads.incrementAndGet() % 2 == 0) {
            set("1", "{n: 1, late%s: 1}".formatted(reads));
          }
          return usual.get();
        });
    assertRefused(load(), ErrorCode.SOURCE_FAILED, "changed while it was being read");
  }

  @Test
  void aCollectionThatIsDroppedHalfWayIsNotTakenForEnded() {
    insertMany();
    loseCursorInTheRead(() -> collection("t").drop());
    assertRefused(load(), ErrorCode.SOURCE_FAILED, "collection t was dropped");
    assertThat(copy().tables()).isEmpty();
  }

  @Test
  void aCursorThatTimesOutIsFollowedByAnotherUnlessNoneGetsFurther() {
    insertMany();
    AtomicBoolean broken = new AtomicBoolean();
    server.tamper(
        (command, request, usual) -> {
          if (command.equals("getMore")) {
            throw new MongoServerError(43, "CursorNotFound", "cursor id 7 not found");
          }
          if (broken.get() && String.valueOf(request.get("filter")).contains("$expr")) {
            throw new MongoServerError(11600, "InterruptedAtShutdown", "going down");
          }
          return usual.get();
        });
    load().run();
    assertThat(copy().query(COUNTS)).containsExactly("9000 9000");
    broken.set(true);
    assertRefused(load().mode(Mode.REPLACE), ErrorCode.SOURCE_FAILED, "collection t", "going down");
    assertThat(copy().query(COUNTS)).containsExactly("9000 9000");
  }

  @Test
  void aUserWithRightsToSingleCollectionsCanTellViewsFromThem() {
    insert("t", "{_id: 1}");
    server.tamper(
        (command, request, usual) -> {
          if (!command.equals("listCollections")) {
            return usual.get();
          }
          if (!request.containsKey("authorizedCollections")) {
            throw new MongoServerError(13, "Unauthorized", "not authorized");
          }
          Document answer = usual.get();
          ((Document) answer.get("cursor"))
              .put(
                  "firstBatch",
                  List.of(
                      new Document("name", "t").append("type", "collection"),
                      new Document("name", "seen").append("type", "view")));
          return answer;
        });
    assertThat(load().run().tables().get(0).notices())
        .anySatisfy(notice -> assertThat(notice).contains("1 view", "seen"));
    assertThat(copy().tables()).containsExactly("t");
  }
}
