package dev.waybill.kit.file.upkeep;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.Cancellation;
import dev.waybill.api.LoadContext;
import dev.waybill.api.Location;
import dev.waybill.api.options.LakeOptions;
import dev.waybill.api.run.LoadScope;
import dev.waybill.api.run.Resources;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One run of upkeep. */
public record UpkeepRequest(
    Location location,
    Set<UpkeepRequest.Step> steps,
    UpkeepOptions options,
    LakeOptions lake,
    Resources resources,
    Cancellation cancellation) {
  private static final Duration KEPT_BY_DEFAULT = Duration.ofDays(7);

  /** What can be done, in the order in which it is. */
  public enum Step {
    COMPACT,
    EXPIRE,
    CLEANUP
  }

  /**
   * The time before which snapshots and unused files may go.
   *
   * @param setting the age that the lake or the table itself states, if any
   */
  public Instant cutoff(@Nullable Duration setting) {
    Duration asked = options.olderThan();
    return Instant.now()
        .minus(asked != null ? asked : requireNonNullElse(setting, KEPT_BY_DEFAULT));
  }

  /** Works in a context whose memory and scratch space are freed at the end. */
  public <T> T inScope(Function<LoadContext, T> work) {
    try (LoadScope scope = new LoadScope(resources, false, cancellation)) {
      return work.apply(scope.context());
    }
  }
}
