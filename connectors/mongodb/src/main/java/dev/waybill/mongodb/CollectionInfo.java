package dev.waybill.mongodb;

import com.mongodb.MongoCommandException;
import com.mongodb.client.MongoDatabase;
import dev.waybill.api.Texts;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.bson.BsonBoolean;
import org.bson.BsonDocument;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.jspecify.annotations.Nullable;

/**
 * A collection, as the server lists it.
 *
 * @param type {@code collection}, {@code view} or {@code timeseries}
 * @param uuid what tells it from another of its name; null if the server does not say
 */
record CollectionInfo(String name, String type, boolean capped, @Nullable BsonValue uuid) {
  private static final int UNAUTHORIZED = 13;

  /** All but the server's own, by name. */
  static List<CollectionInfo> in(MongoDatabase database) {
    return list(database, new BsonDocument()).stream()
        .filter(listed -> !listed.name.startsWith("system."))
        .sorted(Comparator.comparing(CollectionInfo::name))
        .toList();
  }

  private static List<CollectionInfo> list(MongoDatabase database, BsonDocument filter) {
    List<? extends BsonValue> entries;
    try {
      entries = database.listCollections(BsonDocument.class).filter(filter).into(new ArrayList<>());
    } catch (MongoCommandException e) {
      if (e.getCode() != UNAUTHORIZED) {
        throw e;
      }
      // A user with rights to single collections may still ask for their names and types.
      BsonDocument command =
          BsonDocument.parse("{listCollections: 1, nameOnly: true, authorizedCollections: true}");
      entries =
          database
              .runCommand(command, BsonDocument.class)
              .getDocument("cursor")
              .getArray("firstBatch");
    }
    return entries.stream().map(entry -> of(entry.asDocument())).toList();
  }

  private static CollectionInfo of(BsonDocument entry) {
    return new CollectionInfo(
        entry.getString("name").getValue(),
        entry.getString("type", new BsonString("collection")).getValue(),
        BsonBoolean.TRUE.equals(entry.getDocument("options", new BsonDocument()).get("capped")),
        entry.getDocument("info", new BsonDocument()).get("uuid"));
  }

  /** Whether it has been neither dropped nor exchanged since it was listed. */
  boolean isStillIn(MongoDatabase database) {
    return list(database, new BsonDocument("name", new BsonString(name))).contains(this);
  }

  /** Why a snapshot is of no use for it; null if it is. */
  @Nullable String noSnapshot() {
    if (capped) {
      return "a capped collection has none";
    }
    return type.equals("timeseries") ? "a time series is not read from one" : null;
  }

  boolean isView() {
    return type.equals("view");
  }

  /** Whether {@code _id} is unique and has an index. */
  boolean isKeyed() {
    return type.equals("collection");
  }

  /** Whether it can be read along {@code _id}. A capped collection keeps its order. */
  boolean hasRanges() {
    return isKeyed() && !capped;
  }

  /** For messages. */
  String description() {
    return (isView() ? "view " : "collection ") + Texts.printable(name);
  }
}
