package dev.waybill.mongodb;

import dev.waybill.api.Place;
import dev.waybill.api.Rejection;
import dev.waybill.api.Texts;
import dev.waybill.api.source.Origins;
import dev.waybill.files.format.json.value.BadRecordException;
import dev.waybill.files.format.json.value.RecordBuilder;
import dev.waybill.files.format.json.value.RecordFeed;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.bson.BsonDocument;
import org.bson.BsonValue;
import org.bson.RawBsonDocument;
import org.bson.json.JsonMode;
import org.bson.json.JsonWriterSettings;

/**
 * Some documents, as BSON.
 *
 * @param first the number of the first among its cursor's
 */
record Documents(Origins origins, long first, List<ByteBuffer> documents, int bytes)
    implements RecordFeed.Chunk {
  static final JsonWriterSettings EXACT_JSON =
      JsonWriterSettings.builder().outputMode(JsonMode.EXTENDED).build();

  private static final JsonWriterSettings SHORT_JSON =
      JsonWriterSettings.builder().outputMode(JsonMode.RELAXED).build();
  private static final int LONGEST_ID = 100;

  @Override
  public RecordFeed.Parsed parse(boolean keepsRawText) {
    RecordBuilder records = new RecordBuilder(bytes);
    BsonWalker walker = new BsonWalker(records);
    List<Rejection> rejections = new ArrayList<>();
    for (int i = 0; i < documents.size(); i++) {
      records.startRecord(first + i);
      try {
        walker.add(documents.get(i));
      } catch (BadRecordException e) {
        records.dropRecord();
        rejections.add(
            new Rejection(
                e.code(),
                origins.place(first + i),
                walker.field(),
                e.reason() + "; correct it, or set such documents aside with --rejects",
                keepsRawText ? document(i).toJson(EXACT_JSON) : null));
      }
    }
    return new RecordFeed.Parsed(records.build(), rejections, 0, bytes);
  }

  @Override
  public Rejection locate(Rejection rejection) {
    BsonValue id = document((int) (rejection.place().number() - first)).get(Filters.ID);
    if (id == null) {
      return rejection;
    }
    String key = Texts.printable(Texts.shorten(json(id, SHORT_JSON), LONGEST_ID));
    return new Rejection(
        rejection.code(),
        Place.somewhereIn(rejection.place().source() + ", _id " + key),
        rejection.column(),
        rejection.reason(),
        rejection.rawText());
  }

  private RawBsonDocument document(int index) {
    ByteBuffer bson = documents.get(index);
    return new RawBsonDocument(
        bson.array(), bson.arrayOffset() + bson.position(), bson.remaining());
  }

  /** The driver writes only whole documents. */
  static String json(BsonValue value, JsonWriterSettings settings) {
    String wrapped = new BsonDocument("", value).toJson(settings);
    return wrapped.substring(wrapped.indexOf(':') + 1, wrapped.length() - 1).strip();
  }
}
