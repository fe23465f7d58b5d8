package dev.waybill.jdbc.binlog;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.shyiko.mysql.binlog.event.EventHeaderV4;
import com.github.shyiko.mysql.binlog.event.EventType;
import com.github.shyiko.mysql.binlog.event.GtidEventData;
import com.github.shyiko.mysql.binlog.event.MySqlGtid;
import org.junit.jupiter.api.Test;

/** MySQL's transactions, as made-up events: the tests have no server that logs them. */
class BinlogWalkTest {
  private static final String SERVER = "3e11fa47-71ca-11e1-9e33-c80aa9429562";

  private static EventHeaderV4 header(EventType type, long next) {
    EventHeaderV4 header = new EventHeaderV4();
    header.setEventType(type);
    header.setNextPosition(next);
    return header;
  }

  @Test
  void theNextRunStartsAtTheFirstTransactionThatTheViewMayLack() {
    BinlogWalk walk =
        new BinlogWalk(
            new Coordinates("log.000009", 100),
            new Coordinates("log.000009", 400),
            SERVER + ":1-5:7");
    walk.pass(header(EventType.FORMAT_DESCRIPTION, 0), null);
    for (int number = 5; number <= 7; number++) {
      assertThat(walk.isAtEnd()).isFalse();
      walk.pass(
          header(EventType.GTID, 100L * (number - 4) + 50),
          new GtidEventData(
              MySqlGtid.fromString(SERVER + ":" + number), (byte) 0, 0, 0, 0, 0, 0, 0, 0));
      walk.pass(header(EventType.XID, 100L * (number - 3)), null);
    }
    assertThat(walk.isAtEnd()).isTrue();
    assertThat(walk.next()).isEqualTo(new Coordinates("log.000009", 200));
  }
}
