package dev.waybill.api.batch;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.Random;
import java.util.UUID;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.RootAllocator;
import org.junit.jupiter.api.Test;

class UuidTextTest {
  @Test
  void agreesWithTheJdkBothWays() {
    Random random = new Random(31);
    try (RootAllocator allocator = new RootAllocator();
        ArrowBuf memory = allocator.buffer(UuidText.LENGTH + UuidText.BYTES)) {
      for (int i = 0; i < 1000; i++) {
        UUID uuid = new UUID(random.nextLong(), random.nextLong());
        long address = memory.memoryAddress();

        UuidText.spell(uuid.getMostSignificantBits(), uuid.getLeastSignificantBits(), address);
        UuidText.pack(address, address + UuidText.LENGTH);

        byte[] both = new byte[UuidText.LENGTH + UuidText.BYTES];
        memory.getBytes(0, both);
        ByteBuffer bytes = ByteBuffer.wrap(both, UuidText.LENGTH, UuidText.BYTES);
        assertThat(new String(both, 0, UuidText.LENGTH, US_ASCII)).isEqualTo(uuid.toString());
        assertThat(new UUID(bytes.getLong(), bytes.getLong())).isEqualTo(uuid);
      }
    }
  }
}
