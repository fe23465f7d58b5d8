package dev.waybill.api.run;

import dev.waybill.api.LoadContext;
import java.io.Serializable;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A load's way to its cluster. Not thread-safe. */
public interface TaskRunner {
  /** How many tasks can run at once. The answer stays the same. */
  int slots();

  /** Runs tasks, and returns their results in the same order. */
  <R extends Serializable> List<R> run(List<? extends Task<R>> tasks);

  /** Runs tasks, and passes on one result of each, by its number, as they come. */
  <R extends Serializable> void run(List<? extends Task<R>> tasks, BiConsumer<Integer, R> results);

  /** The load's cluster; null unless it runs on one. */
  static @Nullable TaskRunner of(LoadContext context) {
    return context.resources().find(TaskRunner.class);
  }
}
