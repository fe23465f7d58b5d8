package dev.waybill.jdbc.binlog;

import com.github.shyiko.mysql.binlog.GtidSet;
import com.github.shyiko.mysql.binlog.event.EventData;
import com.github.shyiko.mysql.binlog.event.EventHeaderV4;
import com.github.shyiko.mysql.binlog.event.EventType;
import com.github.shyiko.mysql.binlog.event.GtidEventData;
import com.github.shyiko.mysql.binlog.event.RotateEventData;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Follows the events from one place in the log to another, and finds where the next run must start.
 */
final class BinlogWalk {
  private static final long OFFSET_RANGE = 1L << Integer.SIZE;

  private final Coordinates end;
  private final @Nullable GtidSet seen;
  private final Map<String, String> identities = new HashMap<>();
  private Coordinates at;
  private boolean hasMetRestart;
  private @Nullable Coordinates firstUnseen;

  /**
   * @param seen transactions that the view surely has; null if it has all up to the end
   */
  BinlogWalk(Coordinates start, Coordinates end, @Nullable String seen) {
    at = start;
    this.end = end;
    this.seen = seen == null ? null : new GtidSet(seen);
  }

  /** Moves past an event, whose data is null if it could not be read. */
  void pass(EventHeaderV4 header, @Nullable EventData data) {
    if (data instanceof RotateEventData rotate) {
      // A file that was closed in good order names its successor. Else the server makes up an
      // event.
      hasMetRestart |=
          header.getNextPosition() == 0 && !rotate.getBinlogFilename().equals(at.file());
      at = new Coordinates(rotate.getBinlogFilename(), rotate.getBinlogPosition());
      return;
    }
    if (header.getEventType() == EventType.FORMAT_DESCRIPTION) {
      identities.put(at.file(), header.getServerId() + "/" + header.getTimestamp());
    }
    if (firstUnseen == null
        && seen != null
        && header.getEventType() == EventType.GTID
        && !(data instanceof GtidEventData gtid
            && new GtidSet(gtid.getMySqlGtid().toString()).isContainedWithin(seen))) {
      firstUnseen = at;
    }
    if (header.getNextPosition() != 0) {
      // An event has only the low half of its offset.
      at =
          new Coordinates(
              at.file(),
              at.offset() + Math.floorMod(header.getNextPosition() - at.offset(), OFFSET_RANGE));
    }
  }

  boolean hasMetRestart() {
    return hasMetRestart;
  }

  boolean isAtEnd() {
    return at.compareTo(end) >= 0 && identities.containsKey(end.file());
  }

  /** See {@link BinlogPosition#identity}. Null until the walk has reached the file. */
  @Nullable String identity(Coordinates place) {
    return identities.get(place.file());
  }

  Coordinates next() {
    return firstUnseen == null ? end : firstUnseen;
  }
}
