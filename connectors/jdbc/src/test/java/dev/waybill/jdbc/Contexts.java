package dev.waybill.jdbc;

import dev.waybill.api.Cancellation;
import dev.waybill.api.LoadContext;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.concurrent.ForkJoinPool;
import org.apache.arrow.memory.RootAllocator;

/** A context for the tests that run no load. */
public final class Contexts {
  private Contexts() {}

  public static LoadContext plain() {
    return new LoadContext(
        "test",
        1,
        1 << 28,
        new RootAllocator(),
        ForkJoinPool.commonPool(),
        () -> Path.of("unused"),
        ZoneOffset.UTC,
        false,
        new Cancellation());
  }
}
