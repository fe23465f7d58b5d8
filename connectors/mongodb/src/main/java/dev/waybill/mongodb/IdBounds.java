package dev.waybill.mongodb;

import com.mongodb.client.MongoCollection;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonType;
import org.bson.BsonValue;

/** Finds values of {@code _id} that divide a collection into splits of about one size. */
final class IdBounds {
  private static final int SAMPLES_PER_RANGE = 16;

  /** Each of these is ordered among itself without exceptions, such as NaN is among doubles. */
  private static final Set<BsonType> ORDERED =
      Set.of(
          BsonType.OBJECT_ID,
          BsonType.INT64,
          BsonType.STRING,
          BsonType.DATE_TIME,
          BsonType.BINARY,
          BsonType.DOCUMENT);

  private IdBounds() {}

  /** Bounds of the commonest type. The server sorts them, as only it knows the collation. */
  static List<BsonValue> find(MongoCollection<?> collection, int ranges) {
    List<BsonDocument> pipeline =
        List.of(
            new BsonDocument(
                "$sample", new BsonDocument("size", new BsonInt32(ranges * SAMPLES_PER_RANGE))),
            new BsonDocument("$project", new BsonDocument(Filters.ID, new BsonInt32(1))),
            new BsonDocument("$sort", new BsonDocument(Filters.ID, new BsonInt32(1))));
    Map<BsonType, List<BsonValue>> byType = new LinkedHashMap<>();
    for (BsonDocument sample :
        collection.aggregate(pipeline, BsonDocument.class).into(new ArrayList<>())) {
      BsonValue id = sample.get(Filters.ID);
      BsonType type = id == null ? BsonType.NULL : id.isInt32() ? BsonType.INT64 : id.getBsonType();
      if (ORDERED.contains(type)) {
        byType.computeIfAbsent(type, first -> new ArrayList<>()).add(id);
      }
    }
    List<BsonValue> ids =
        byType.values().stream().max(Comparator.comparingInt(List::size)).orElse(List.of());
    return ids.isEmpty()
        ? ids
        : IntStream.range(1, ranges)
            .mapToObj(i -> ids.get(i * ids.size() / ranges))
            .distinct()
            .toList();
  }
}
