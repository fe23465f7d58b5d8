package dev.waybill.api.net;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ReadAheadTest {
  @Test
  void smallReadsBecomeLargeOnesAndNoByteIsLost() throws IOException {
    Random random = new Random(31);
    byte[] sent = new byte[5 << 20];
    random.nextBytes(sent);
    List<Integer> asked = new ArrayList<>();
    ReadAhead in =
        new ReadAhead(
            new ByteArrayInputStream(sent) {
              @Override
              public synchronized int read(byte[] bytes, int offset, int length) {
                asked.add(length);
                return super.read(bytes, offset, Math.min(length, 1 + random.nextInt(200_000)));
              }
            });
    byte[] received = new byte[sent.length];

    for (int at = 0; at < sent.length; ) {
      assertThat(in.available()).isPositive();
      at += in.read(received, at, Math.min(sent.length - at, 1 + random.nextInt(8192)));
    }

    assertThat(asked).allMatch(length -> length > 8192);
    assertThat(Arrays.mismatch(received, sent)).isEqualTo(-1);
    assertThat(in.read()).isEqualTo(-1);
  }
}
