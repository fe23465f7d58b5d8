package dev.waybill.postgresql.encode;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.target.Shortcuts;
import java.util.HexFormat;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.memory.util.MemoryUtil;
import org.apache.arrow.vector.VarCharVector;
import org.junit.jupiter.api.Test;

class UuidEncoderTest {
  private static final Pattern USUAL =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  @Test
  void eachByteInEachPlaceIsPackedOrLeftToTheEngine() {
    try (BufferAllocator allocator = new RootAllocator();
        VarCharVector vector = new VarCharVector("u", allocator);
        CopyBuffer out = new CopyBuffer(allocator)) {
      for (int place = 0; place < 36; place++) {
        for (int value = 0; value < 256; value++) {
          byte[] bytes = "f0e1d2c3-b4a5-9687-7869-5A4B3C2D1E0F".getBytes(ISO_8859_1);
          bytes[place] = (byte) value;
          vector.setSafe(0, bytes);
          vector.setValueCount(1);
          String text = new String(bytes, ISO_8859_1);
          assertThat(packed(vector, out))
              .as(text)
              .isEqualTo(
                  USUAL.matcher(text).matches()
                      ? text.replace("-", "").toLowerCase(Locale.ROOT)
                      : "unusual");
        }
      }
    }
  }

  private static String packed(VarCharVector vector, CopyBuffer out) {
    out.truncate(0);
    try {
      new UuidEncoder(vector).write(0, out);
    } catch (Shortcuts.FailedException e) {
      return "unusual";
    }
    byte[] bytes = new byte[16];
    MemoryUtil.copyFromMemory(out.address(Integer.BYTES), bytes, 0, bytes.length);
    return HexFormat.of().formatHex(bytes);
  }
}
