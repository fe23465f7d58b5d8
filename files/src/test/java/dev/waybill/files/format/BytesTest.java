package dev.waybill.files.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.batch.Utf8;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class BytesTest {
  private static final int[] EDGES = {
    0x7F, 0x80, 0x8F, 0x90, 0x9F, 0xA0, 0xBF, 0xC0, 0xC1, 0xC2, 0xDF, 0xE0, 0xED, 0xEF, 0xF0, 0xF4,
    0xF5, 0xF8, 0xFF
  };

  @Property(tries = 20_000, seed = "1")
  void textIsValidAsFarAsTheJdkDecodesIt(@ForAll long seed) {
    Random random = new Random(seed);
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    text.writeBytes(
        ("a".repeat(random.nextInt(70)) + "é東😀" + "b".repeat(random.nextInt(20))).getBytes(UTF_8));
    text.write(EDGES[random.nextInt(EDGES.length)]);
    for (int i = random.nextInt(4); i > 0; i--) {
      text.write(EDGES[random.nextInt(8)]);
    }
    text.writeBytes("c".repeat(random.nextInt(2) * 40).getBytes(UTF_8));
    byte[] bytes = text.toByteArray();
    ByteBuffer decoded = ByteBuffer.wrap(bytes);
    UTF_8.newDecoder().decode(decoded, CharBuffer.allocate(bytes.length), true);
    assertThat(Utf8.skipValid(bytes, 0, bytes.length)).isEqualTo(decoded.position());
  }

  @Property(tries = 2_000, seed = "2")
  void aLineEndsAtItsFirstBreak(@ForAll long seed) {
    Random random = new Random(seed);
    byte[] bytes = new byte[200 + Bytes.SLACK];
    random.nextBytes(bytes);
    int from = random.nextInt(50);
    int to = from + random.nextInt(150);
    int end = from;
    while (end < to && bytes[end] != '\n' && bytes[end] != '\r') {
      end++;
    }
    assertThat(Bytes.lineEnd(bytes, from, to)).isEqualTo(end);
  }
}
