package dev.waybill.mongodb;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.batch.Utf8;
import dev.waybill.files.format.json.value.BadRecordException;
import dev.waybill.files.format.json.value.RecordBuilder;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.bson.BsonDocument;
import org.bson.BsonType;
import org.bson.BsonValue;
import org.bson.RawBsonDocument;
import org.bson.codecs.BsonDocumentCodec;
import org.bson.types.Decimal128;
import org.jspecify.annotations.Nullable;

/**
 * Passes BSON to a builder of records, with no object for a usual value. The driver's reader makes
 * a string of each key, and replaces bytes that are not UTF-8. Not thread-safe.
 */
final class BsonWalker {
  private static final int OBJECT_ID_BYTES = 12;
  private static final int OLD_BINARY = 2;

  private final RecordBuilder out;
  private ByteBuffer numbers = ByteBuffer.allocate(0);
  private byte[] bytes = {};
  private int at;
  private int depth;

  /** Where the name of the document's own field at hand starts and ends. */
  private int fieldFrom;

  private int fieldTo;

  BsonWalker(RecordBuilder out) {
    this.out = out;
  }

  /** Adds a document whose structure the server has checked. */
  void add(ByteBuffer document) throws BadRecordException {
    bytes = document.array();
    numbers = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    at = document.arrayOffset() + document.position();
    depth = 0;
    out.startObject();
    addElements(true);
  }

  /** The field in which {@link #add} failed; null if it failed on the document as a whole. */
  @Nullable String field() {
    return depth == 0 ? null : Utf8.escape(bytes, fieldFrom, fieldTo);
  }

  private void addElements(boolean named) throws BadRecordException {
    at += Integer.BYTES;
    for (byte type = bytes[at++]; type != 0; type = bytes[at++]) {
      int name = at;
      skipName();
      if (depth++ == 0) {
        fieldFrom = name;
        fieldTo = at - 1;
      }
      if (named) {
        out.key(bytes, name, at - 1);
      }
      addValue(BsonType.findByValue(type));
      depth--;
    }
    out.end();
  }

  private void addValue(BsonType type) throws BadRecordException {
    switch (type) {
      case NULL -> out.addNull();
      case BOOLEAN -> out.addBoolean(bytes[at++] != 0);
      case INT32 -> out.addInteger(readInt());
      case INT64 -> out.addInteger(readLong());
      case DOUBLE -> out.addDouble(Double.longBitsToDouble(readLong()));
      case DATE_TIME -> out.addInstant(readLong());
      case DECIMAL128 -> {
        long low = readLong();
        out.addDecimal(Decimal128.fromIEEE754BIDEncoding(readLong(), low).toString());
      }
      case STRING -> {
        int length = readInt();
        out.addString(bytes, at, at + length - 1);
        at += length;
      }
      case OBJECT_ID -> {
        out.addObjectId(bytes, at);
        at += OBJECT_ID_BYTES;
      }
      case BINARY -> {
        int length = readInt();
        int subtype = bytes[at++] & 0xFF;
        // The old subtype states its length twice.
        out.addBinary(
            subtype,
            bytes,
            at + (subtype == OLD_BINARY ? Math.min(length, Integer.BYTES) : 0),
            at + length);
        at += length;
      }
      case DOCUMENT -> {
        out.startObject();
        addElements(true);
      }
      case ARRAY -> {
        out.startArray();
        addElements(false);
      }
      default -> addAsJson(type);
    }
  }

  /** Has the driver spell a rare value, as the one element of a document. */
  private void addAsJson(BsonType type) throws BadRecordException {
    int from = at;
    skipRare(type);
    int length = Integer.BYTES + 2 + (at - from) + 1;
    ByteBuffer document = ByteBuffer.allocate(length).order(ByteOrder.LITTLE_ENDIAN);
    document.putInt(length).put((byte) type.getValue()).put((byte) 0).put(bytes, from, at - from);
    BsonValue value = requireNonNull(new RawBsonDocument(document.array()).get(""));
    String json = Documents.json(value, Documents.EXACT_JSON);
    // The driver puts a replacement character for bytes that are not UTF-8.
    if (json.indexOf('\uFFFD') >= 0 && !encoded(value).equals(document.clear())) {
      throw BadRecordException.ofContent(ErrorCode.MALFORMED_INPUT, "a string is not valid UTF-8");
    }
    out.addJson(json);
  }

  private static ByteBuffer encoded(BsonValue value) {
    return new RawBsonDocument(new BsonDocument("", value), new BsonDocumentCodec())
        .getByteBuffer()
        .asNIO();
  }

  private void skipRare(BsonType type) {
    switch (type) {
      case TIMESTAMP -> at += Long.BYTES;
      case REGULAR_EXPRESSION -> {
        skipName();
        skipName();
      }
      case JAVASCRIPT, SYMBOL -> at += Integer.BYTES + numbers.getInt(at);
      case DB_POINTER -> at += Integer.BYTES + numbers.getInt(at) + OBJECT_ID_BYTES;
      case JAVASCRIPT_WITH_SCOPE -> at += numbers.getInt(at);
      default -> {
        // Undefined, and the least and greatest key, are their type alone.
      }
    }
  }

  private void skipName() {
    while (bytes[at] != 0) {
      at++;
    }
    at++;
  }

  private int readInt() {
    at += Integer.BYTES;
    return numbers.getInt(at - Integer.BYTES);
  }

  private long readLong() {
    at += Long.BYTES;
    return numbers.getLong(at - Long.BYTES);
  }
}
