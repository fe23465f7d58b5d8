package dev.waybill.api.run;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.apache.arrow.memory.AllocationManager;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.ReferenceManager;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.memory.util.MemoryUtil;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the memory of closed batches for the next ones. The C library would give it back to the
 * system, and each page would then be faulted in and cleared again.
 */
final class BufferPool implements AllocationManager.Factory, AutoCloseable {
  /** Arrow rounds each request up to a power of two, until 16 MB. */
  private static final int SIZES = 25;

  private final ArrowBuf empty = new ArrowBuf(ReferenceManager.NO_OP, null, 0, 0);
  private final long mostIdleBytes;
  private final AtomicLong idleBytes = new AtomicLong();

  /** Addresses, by the logarithm of their size. Each stack is its own lock. */
  private final List<Deque<Long>> idle =
      Stream.<Deque<Long>>generate(ArrayDeque::new).limit(SIZES).toList();

  private volatile boolean closed;

  BufferPool(long mostIdleBytes) {
    this.mostIdleBytes = mostIdleBytes;
  }

  BufferAllocator newAllocator() {
    return new RootAllocator(RootAllocator.configBuilder().allocationManagerFactory(this).build());
  }

  long idleBytes() {
    return idleBytes.get();
  }

  @Override
  public AllocationManager create(BufferAllocator owner, long size) {
    long address = take(size);
    return new AllocationManager(owner) {
      @Override
      public long getSize() {
        return size;
      }

      @Override
      protected long memoryAddress() {
        return address;
      }

      @Override
      protected void release0() {
        giveBack(address, size);
      }
    };
  }

  @Override
  public ArrowBuf empty() {
    return empty;
  }

  private @Nullable Deque<Long> stackFor(long size) {
    int logarithm = Long.numberOfTrailingZeros(size);
    return Long.bitCount(size) == 1 && logarithm < SIZES ? idle.get(logarithm) : null;
  }

  private long take(long size) {
    Deque<Long> stack = stackFor(size);
    if (stack != null) {
      synchronized (stack) {
        if (!stack.isEmpty()) {
          idleBytes.addAndGet(-size);
          return stack.pop();
        }
      }
    }
    return MemoryUtil.allocateMemory(size);
  }

  private void giveBack(long address, long size) {
    Deque<Long> stack = stackFor(size);
    if (stack != null) {
      synchronized (stack) {
        if (!closed && idleBytes.get() + size <= mostIdleBytes) {
          idleBytes.addAndGet(size);
          stack.push(address);
          return;
        }
      }
    }
    MemoryUtil.freeMemory(address);
  }

  /** Frees what is idle. Buffers still in use are freed when they are closed. */
  @Override
  public void close() {
    closed = true;
    for (Deque<Long> stack : idle) {
      synchronized (stack) {
        stack.forEach(MemoryUtil::freeMemory);
        stack.clear();
      }
    }
    idleBytes.set(0);
  }
}
