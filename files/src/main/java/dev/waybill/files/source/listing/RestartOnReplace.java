package dev.waybill.files.source.listing;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.run.LoadScope;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Starts a run again when another load has replaced a local folder's files under it, so that it
 * reads the new ones.
 */
public final class RestartOnReplace {
  private static final int MOST_RUNS = 10;

  private final Set<Path> written = ConcurrentHashMap.newKeySet();
  private volatile boolean ruledOut;

  private RestartOnReplace() {}

  public static RestartOnReplace of(LoadContext context) {
    return context.shared(RestartOnReplace.class, RestartOnReplace.class, RestartOnReplace::new);
  }

  /** Notes a listed file that a load has written, and another may remove. */
  void watch(Path file) {
    written.add(file);
  }

  /** Says that the run has done what it cannot do twice, such as read a pipe or commit. */
  public void ruleOut() {
    ruledOut = true;
  }

  public static <T> T run(Supplier<LoadScope> scopes, Function<LoadContext, T> run) {
    for (int runs = 1; ; runs++) {
      try (LoadScope scope = scopes.get()) {
        LoadContext context = scope.context();
        try {
          return run.apply(context);
        } catch (LoadException e) {
          if (runs == MOST_RUNS || e.code() == ErrorCode.CANCELLED || !of(context).isDue()) {
            throw e;
          }
        }
      }
    }
  }

  private boolean isDue() {
    return !ruledOut && written.stream().anyMatch(Files::notExists);
  }
}
