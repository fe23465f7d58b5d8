package dev.waybill.jdbc.binlog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.shyiko.mysql.binlog.event.XidEventData;
import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class LenientEventsTest {
  private static final byte XID = 16;

  private final LenientEvents events = new LenientEvents();

  /** A commit, whose data is whole at eight bytes. */
  private static byte[] commit(int dataBytes) {
    ByteBuffer event = ByteBuffer.allocate(19 + dataBytes).order(ByteOrder.LITTLE_ENDIAN);
    return event.put(4, XID).putInt(9, event.capacity()).array();
  }

  private Object data(byte[] received) throws IOException {
    return events.nextEvent(new ByteArrayInputStream(received)).getData();
  }

  @Test
  void anEventThatMakesNoSenseIsPassedOver() throws IOException {
    assertThat(data(commit(3))).isInstanceOf(LenientEvents.Unreadable.class);
    assertThat(data(commit(8))).isInstanceOf(XidEventData.class);
  }

  @Test
  void nothingIsReadOnceTheConnectionHasEndedWithinAnEvent() {
    assertThatThrownBy(() -> data(Arrays.copyOf(commit(8), 22))).isInstanceOf(EOFException.class);
    assertThatThrownBy(() -> data(commit(8))).isInstanceOf(EOFException.class);
  }
}
