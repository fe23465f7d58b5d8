package dev.waybill.mongodb;

import static java.util.Objects.requireNonNullElse;

import com.mongodb.MongoCommandException;
import com.mongodb.MongoException;
import com.mongodb.client.ClientSession;
import com.mongodb.client.FindIterable;
import com.mongodb.client.MongoCollection;
import dev.waybill.api.LoadContext;
import dev.waybill.api.source.LowerBound;
import dev.waybill.api.source.Origins;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.Scan;
import dev.waybill.api.source.SourceName;
import dev.waybill.api.source.SourceRequest;
import dev.waybill.api.source.SourceTable;
import dev.waybill.files.format.json.plan.RecordPlan;
import dev.waybill.files.format.json.plan.RecordProfile;
import dev.waybill.files.format.json.plan.RecordSurvey;
import java.util.List;
import java.util.function.LongConsumer;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonValue;
import org.bson.RawBsonDocument;
import org.jspecify.annotations.Nullable;

/**
 * The documents of a collection that meet a filter.
 *
 * @param noSnapshot why they are not read at one moment; null if they are
 */
record CollectionTable(
    MongoServer server,
    CollectionInfo listed,
    BsonDocument filter,
    @Nullable String noSnapshot,
    SourceRequest request,
    LoadContext context)
    implements SourceTable {

  private static final int FEWEST_IN_A_RANGE = 10_000;
  private static final int RANGES_PER_READER = 2;

  /** A reader holds a reply of up to 16 MB, in the driver's buffer and again as documents. */
  private static final long MEMORY_PER_READER = 128 << 20;

  @Override
  public SourceName name() {
    return new SourceName(
        server.database().getName(), null, listed.name(), listed.description(), true);
  }

  @Override
  public boolean takesAnyBound() {
    return true;
  }

  @Override
  public SourceTable from(LowerBound bound) {
    return where(Filters.notBelow(bound));
  }

  private CollectionTable where(BsonDocument more) {
    return new CollectionTable(
        server, listed, Filters.both(filter, more), noSnapshot, request, context);
  }

  /**
   * Leaves what changes during the read to the next load. Otherwise, without a snapshot, a late
   * change that is read would move the cursor past an earlier one that is not.
   */
  CollectionTable upToPresent() {
    String cursor = request.cursor();
    if (cursor == null || !Filters.isPlain(cursor)) {
      return this;
    }
    BsonDocument last = lastBy(cursor);
    // The user may name a column in any letter case, and the server does not.
    String field =
        last.containsKey(cursor)
            ? cursor
            : last.keySet().stream().filter(cursor::equalsIgnoreCase).findFirst().orElse(cursor);
    BsonValue greatest = (field.equals(cursor) ? last : lastBy(field)).get(field);
    return greatest != null
            && (greatest.isDateTime()
                || greatest.isNumber()
                || greatest.isObjectId()
                || greatest.isString())
        ? where(Filters.not(field, "$gt", greatest))
        : this;
  }

  /** The document with a field's greatest value; an empty one if there is none. */
  private BsonDocument lastBy(String field) {
    try (ClientSession session = session()) {
      return requireNonNullElse(
          find(session, filter).sort(new BsonDocument(field, new BsonInt32(-1))).first(),
          new BsonDocument());
    }
  }

  /** A session at the load's moment, which the caller closes; null if this is read without one. */
  @Nullable ClientSession session() {
    return noSnapshot == null ? server.session() : null;
  }

  FindIterable<RawBsonDocument> find(@Nullable ClientSession session, BsonDocument wanted) {
    return session == null ? collection().find(wanted) : collection().find(session, wanted);
  }

  /** What the rows are a picture of. */
  String consistency() {
    String each =
        listed.hasRanges()
            ? "each document comes once, as it was when it was reached"
            : "each document is as it was when it was reached";
    if (noSnapshot != null) {
      return "read without a snapshot, so " + each + ": " + noSnapshot;
    }
    return "read from one snapshot";
  }

  @Override
  public boolean isKnownEmpty() {
    try (DocumentFeed feed = feed(new BsonDocument(), read -> {})) {
      return feed.next(1, 1) == null;
    }
  }

  private MongoCollection<RawBsonDocument> collection() {
    return server.database().getCollection(listed.name(), RawBsonDocument.class);
  }

  DocumentFeed feed(BsonDocument range, LongConsumer progress) {
    return new DocumentFeed(this, Filters.both(filter, range), progress);
  }

  Origins origins() {
    return new Origins(List.of(listed.description()), "document");
  }

  @Override
  public Scan plan(ReadRequest read) {
    RecordProfile profile = new RecordProfile(request.fileOptions(), read, origins(), context);
    RecordSurvey survey = new RecordSurvey(profile, read.evidence(), context);
    try (DocumentFeed feed = feed(new BsonDocument(), documents -> {})) {
      survey.observe(feed);
    }
    if (!profile.hasColumns()) {
      profile.assumeRequestedColumns();
    }
    if (!profile.hasColumns()) {
      profile.assumeColumn(Filters.ID);
    }
    // Without a snapshot, a sample that was the whole collection may be so no longer.
    RecordPlan plan = profile.decide(read.evidence());
    long documents =
        survey.seen() == ReadRequest.Evidence.EVERYTHING ? survey.records() : estimatedSize();
    int readers = (int) Math.max(1, Math.min(context.jobs(), context.memory() / MEMORY_PER_READER));
    List<BsonDocument> ranges = Filters.ranges(bounds(documents, readers));
    return new CollectionScan(
        this, plan, ranges, Math.min(readers, ranges.size()), filter.isEmpty() ? documents : 0);
  }

  private long estimatedSize() {
    try {
      return listed.isKeyed() ? server.calls().await(collection()::estimatedDocumentCount) : 0;
    } catch (MongoException e) {
      throw server.failure(listed.description(), e);
    }
  }

  private List<BsonValue> bounds(long documents, int readers) {
    long most = request.selection().splitBy() != null ? documents : documents / FEWEST_IN_A_RANGE;
    if (!listed.hasRanges() || readers == 1 || most < 2) {
      return List.of();
    }
    try {
      int ranges = (int) Math.min(most, (long) readers * RANGES_PER_READER);
      return server.calls().await(() -> IdBounds.find(collection(), ranges));
    } catch (MongoCommandException e) {
      // A service that has no $sample is read by one cursor, which meets any other fault again.
      return List.of();
    } catch (MongoException e) {
      throw server.failure(listed.description(), e);
    }
  }
}
