package dev.waybill.api.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.junit.jupiter.api.Test;

class BufferPoolTest {
  @Test
  void closedBufferServesTheNextRequestOfItsSize() {
    try (BufferPool pool = new BufferPool(1 << 20);
        BufferAllocator allocator = pool.newAllocator()) {
      allocator.buffer(5000).close();
      assertThat(pool.idleBytes()).isEqualTo(8192);
      try (ArrowBuf larger = allocator.buffer(9000)) {
        assertThat(pool.idleBytes()).isEqualTo(8192);
      }
      try (ArrowBuf alike = allocator.buffer(6000)) {
        assertThat(pool.idleBytes()).isEqualTo(16384);
      }
    }
  }

  @Test
  void buffersInUseShareNoMemoryAndIdleOnesStayWithinTheLimit() {
    Random random = new Random(1);
    try (BufferPool pool = new BufferPool(20_000);
        BufferAllocator allocator = pool.newAllocator()) {
      List<ArrowBuf> open = new ArrayList<>();
      for (int step = 0; step < 2000; step++) {
        if (open.size() < 10 || random.nextBoolean()) {
          open.add(allocator.buffer(1 + random.nextInt(10_000)));
        } else {
          open.remove(random.nextInt(open.size())).close();
        }
        assertThat(open.stream().map(ArrowBuf::memoryAddress).distinct()).hasSize(open.size());
        assertThat(pool.idleBytes()).isBetween(0L, 20_000L);
      }
      open.forEach(ArrowBuf::close);
    }
  }

  @Test
  void bufferThatOutlivesThePoolIsNotKept() {
    BufferPool pool = new BufferPool(1 << 20);
    try (BufferAllocator allocator = pool.newAllocator();
        ArrowBuf late = allocator.buffer(4096)) {
      pool.close();
    }
    assertThat(pool.idleBytes()).isZero();
  }
}
