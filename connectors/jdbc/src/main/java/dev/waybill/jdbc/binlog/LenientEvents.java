package dev.waybill.jdbc.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.github.shyiko.mysql.binlog.event.Event;
import com.github.shyiko.mysql.binlog.event.EventData;
import com.github.shyiko.mysql.binlog.event.EventHeaderV4;
import com.github.shyiko.mysql.binlog.event.EventType;
import com.github.shyiko.mysql.binlog.event.TableMapEventData;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDataDeserializationException;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDeserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.EventHeaderV4Deserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.TableMapEventDataDeserializer;
import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Reads events, and passes over what the library cannot: a table of any database on the server may
 * have a type of column that it does not know.
 */
final class LenientEvents extends EventDeserializer {
  /** The data of an event that could not be read. */
  record Unreadable() implements EventData {}

  private static final int HEADER_BYTES = 19;
  private static final int LENGTH_OFFSET = 9;
  private static final int TABLE_ID_BYTES = 6;
  private static final int FLAG_BYTES = 2;

  private final LastHeader headers;
  private boolean isBroken;

  LenientEvents() {
    this(new LastHeader());
  }

  private LenientEvents(LastHeader headers) {
    super(headers);
    this.headers = headers;
    setCompatibilityMode(
        CompatibilityMode.CHAR_AND_BINARY_AS_BYTE_ARRAY,
        CompatibilityMode.DATE_AND_TIME_AS_LONG_MICRO);
    setEventDataDeserializer(
        EventType.TABLE_MAP,
        new EventDataWrapper.Deserializer(LenientEvents::tableMap, LenientEvents::tableMap));
    setEventDataDeserializer(
        EventType.TRANSACTION_PAYLOAD,
        compressed -> {
          throw new IOException("the transaction is compressed");
        });
  }

  @Override
  public @Nullable Event nextEvent(ByteArrayInputStream in) throws IOException {
    if (in.peek() == -1) {
      return null;
    }
    byte[] event = receive(in);
    try {
      return super.nextEvent(new ByteArrayInputStream(event));
    } catch (EventDataDeserializationException | RuntimeException e) {
      return new Event(requireNonNull(headers.last), new Unreadable());
    }
  }

  /**
   * Takes a whole event before any of it is parsed, so that a lost connection cannot pass for an
   * unreadable event. After a failed read the library's buffer repeats old bytes without end.
   */
  private byte[] receive(ByteArrayInputStream in) throws IOException {
    if (isBroken) {
      throw new EOFException("the connection was lost");
    }
    isBroken = true;
    byte[] header = in.read(HEADER_BYTES);
    int length = ByteBuffer.wrap(header).order(ByteOrder.LITTLE_ENDIAN).getInt(LENGTH_OFFSET);
    byte[] event = Arrays.copyOf(header, length);
    in.fill(event, HEADER_BYTES, length - HEADER_BYTES);
    isBroken = false;
    return event;
  }

  private static TableMapEventData tableMap(ByteArrayInputStream in) throws IOException {
    byte[] bytes = in.read(in.available());
    TableMapEventData table = columns(bytes);
    ByteArrayInputStream start = new ByteArrayInputStream(bytes);
    table.setTableId(start.readLong(TABLE_ID_BYTES));
    start.read(FLAG_BYTES);
    table.setDatabase(name(start));
    table.setTable(name(start));
    return table;
  }

  /** A table whose columns cannot be read has none. */
  private static TableMapEventData columns(byte[] tableMap) {
    try {
      return new TableMapEventDataDeserializer().deserialize(new ByteArrayInputStream(tableMap));
    } catch (IOException | RuntimeException e) {
      TableMapEventData table = new TableMapEventData();
      table.setColumnTypes(new byte[0]);
      table.setColumnMetadata(new int[0]);
      return table;
    }
  }

  /** The library would decode it in this machine's character set. A zero follows it. */
  private static String name(ByteArrayInputStream in) throws IOException {
    String name = new String(in.read(in.readPackedInteger()), UTF_8);
    in.read(1);
    return name;
  }

  private static final class LastHeader extends EventHeaderV4Deserializer {
    private @Nullable EventHeaderV4 last;

    @Override
    public EventHeaderV4 deserialize(ByteArrayInputStream in) throws IOException {
      last = super.deserialize(in);
      return last;
    }
  }
}
