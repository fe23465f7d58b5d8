package dev.waybill.files.format.json;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TextBuffersTest {
  private final TextBuffers buffers = new TextBuffers(100);

  @Test
  void aBufferServesAgainOnlyAfterItsLastUser() {
    TextBuffers.Buffer shared = buffers.take(100).share();
    shared.release();
    assertThat(buffers.take(100).bytes).isNotSameAs(shared.bytes);
    shared.release();
    assertThat(buffers.take(100).bytes).isSameAs(shared.bytes);
  }

  @Test
  void theBufferOfAHugeRecordServesOnlyAnotherThatItHolds() {
    TextBuffers.Buffer huge = buffers.take(1_000);
    huge.release();
    assertThat(buffers.take(100).bytes).isNotSameAs(huge.bytes);
    TextBuffers.Buffer again = buffers.take(500);
    assertThat(again.bytes).isSameAs(huge.bytes);
    again.release();
    assertThat(buffers.take(1_001).bytes).isNotSameAs(huge.bytes);
  }
}
