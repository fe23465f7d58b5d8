package dev.waybill.mongodb;

import static java.util.Objects.requireNonNull;

import com.mongodb.MongoCursorNotFoundException;
import com.mongodb.MongoException;
import com.mongodb.MongoNodeIsRecoveringException;
import com.mongodb.MongoNotPrimaryException;
import com.mongodb.MongoSocketException;
import com.mongodb.client.ClientSession;
import com.mongodb.client.FindIterable;
import com.mongodb.client.MongoCursor;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.files.format.json.value.RecordFeed;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.LongConsumer;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.RawBsonDocument;
import org.jspecify.annotations.Nullable;

/**
 * One pass over a collection, begun by the first call. It goes in the order of {@code _id}, so that
 * a new cursor can take over from one that has lost its connection or its server.
 */
final class DocumentFeed implements RecordFeed {
  /** Enough to make a round trip cheap. The server also ends a reply at 16 MB. */
  private static final int DOCUMENTS_PER_REPLY = 8_192;

  /** The server's codes for a bad value, a failure to parse and a bad regular expression. */
  private static final Set<Integer> BAD_FILTER = Set.of(2, 9, 14, 168, 51091);

  private static final int MOST_TRIES_WITHOUT_PROGRESS = 3;
  private static final BsonDocument BY_ID = new BsonDocument(Filters.ID, new BsonInt32(1));

  private final CollectionTable table;
  private final BsonDocument filter;
  private final LongConsumer progress;
  private @Nullable ClientSession session;
  private @Nullable MongoCursor<RawBsonDocument> cursor;
  private @Nullable RawBsonDocument last;
  private boolean ended;
  private long position;

  DocumentFeed(CollectionTable table, BsonDocument filter, LongConsumer progress) {
    this.table = table;
    this.filter = filter;
    this.progress = progress;
  }

  @Override
  public @Nullable Chunk next(int mostRecords, int mostBytes) {
    List<ByteBuffer> documents = new ArrayList<>();
    int bytes = 0;
    while (documents.size() < mostRecords && bytes < mostBytes) {
      RawBsonDocument next = nextDocument();
      if (next == null) {
        break;
      }
      last = next;
      ByteBuffer document = next.getByteBuffer().asNIO();
      documents.add(document);
      bytes += document.remaining();
    }
    progress.accept(documents.size());
    long first = position + 1;
    position += documents.size();
    return documents.isEmpty() ? null : new Documents(table.origins(), first, documents, bytes);
  }

  private @Nullable RawBsonDocument nextDocument() {
    for (int tries = 1; !ended; tries++) {
      try {
        if ((cursor != null && cursor.available() > 0)
            || table.server().calls().await(this::fetch)) {
          return cursor().next();
        }
        ended = true;
      } catch (MongoException e) {
        if (tries == MOST_TRIES_WITHOUT_PROGRESS || !canGoOnAfter(e)) {
          throw failure(e);
        }
        close();
        table.context().cancellation().throwIfCancelled();
      }
    }
    return null;
  }

  /** Asks the server for more documents; false if there are none. */
  private boolean fetch() {
    if (cursor().hasNext()) {
      return true;
    }
    requireSameCollection();
    return false;
  }

  private boolean canGoOnAfter(MongoException cause) {
    return (last == null || table.listed().hasRanges())
        && (cause instanceof MongoCursorNotFoundException
            || cause instanceof MongoSocketException
            || cause instanceof MongoNotPrimaryException
            || cause instanceof MongoNodeIsRecoveringException);
  }

  /** A server reads a collection that is gone as an empty one. */
  private void requireSameCollection() {
    if (session == null && !table.listed().isStillIn(table.server().database())) {
      throw new LoadException(
          ErrorCode.SOURCE_FAILED,
          table.listed().description() + " was dropped or replaced while it was read; load again");
    }
  }

  private MongoCursor<RawBsonDocument> cursor() {
    if (cursor == null) {
      session = table.session();
      BsonDocument rest =
          last == null
              ? filter
              : Filters.both(filter, Filters.after(requireNonNull(last.get(Filters.ID))));
      FindIterable<RawBsonDocument> found = table.find(session, rest);
      if (table.listed().hasRanges()) {
        found.sort(BY_ID);
        if (session == null && mayUseOtherIndex()) {
          // Along another index, a document whose key is updated meanwhile comes twice or not at
          // all.
          found.hint(BY_ID);
        } else if (!table.filter().isEmpty()) {
          // What another index finds, the server must sort.
          found.allowDiskUse(true);
        }
      }
      cursor = found.batchSize(DOCUMENTS_PER_REPLY).cursor();
    }
    return cursor;
  }

  /** Whether the user's filter leaves a choice of index. A text search, for one, does not. */
  private boolean mayUseOtherIndex() {
    String query = table.request().selection().query();
    return query != null && !query.contains("$text") && !query.contains("$near");
  }

  private LoadException failure(MongoException cause) {
    if (table.request().selection().query() != null && BAD_FILTER.contains(cause.getCode())) {
      return new LoadException(
          ErrorCode.INVALID_SQL,
          "the server refuses --query for %s: %s; correct the filter"
              .formatted(table.listed().description(), table.server().detail(cause)),
          cause);
    }
    return table.server().failure(table.listed().description(), cause);
  }

  @Override
  public void close() {
    if (cursor != null || session != null) {
      table.server().calls().release(this::closeCursor);
    }
  }

  private void closeCursor() {
    try (ClientSession unusedSession = session;
        MongoCursor<RawBsonDocument> unusedCursor = cursor) {
      cursor = null;
      session = null;
    }
  }
}
