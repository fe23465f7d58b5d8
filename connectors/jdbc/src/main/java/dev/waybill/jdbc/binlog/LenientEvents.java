package dev.waybill.jdbc.binlog;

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
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Reads events, and passes over what the library cannot: a table of any database on the server may
 * have a type of column that it does not know.
 */
final class LenientEvents extends EventDeserializer {
  /** The data of an event that could not be read. */
  record Unreadable() implements EventData {}

  private static final int TABLE_ID_BYTES = 6;

  private final LastHeader headers;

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

  /** The library goes on to the event's end whatever it has met. */
  @Override
  public @Nullable Event nextEvent(ByteArrayInputStream in) throws IOException {
    try {
      return super.nextEvent(in);
    } catch (EventDataDeserializationException | RuntimeException e) {
      return new Event(requireNonNull(headers.last), new Unreadable());
    }
  }

  /** A table whose columns cannot be read has none. */
  private static TableMapEventData tableMap(ByteArrayInputStream in) throws IOException {
    byte[] bytes = in.read(in.available());
    try {
      return new TableMapEventDataDeserializer().deserialize(new ByteArrayInputStream(bytes));
    } catch (IOException | RuntimeException e) {
      ByteArrayInputStream start = new ByteArrayInputStream(bytes);
      TableMapEventData table = new TableMapEventData();
      table.setTableId(start.readLong(TABLE_ID_BYTES));
      // Two bytes of flags come first, and each name's length before it.
      start.read(3);
      table.setDatabase(start.readZeroTerminatedString());
      start.read(1);
      table.setTable(start.readZeroTerminatedString());
      table.setColumnTypes(new byte[0]);
      table.setColumnMetadata(new int[0]);
      return table;
    }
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
