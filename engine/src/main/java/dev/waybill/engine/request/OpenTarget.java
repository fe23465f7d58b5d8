package dev.waybill.engine.request;

import dev.waybill.api.Ability;
import dev.waybill.api.connector.Abilities;
import dev.waybill.api.target.LoadHistory;
import dev.waybill.api.target.Target;
import org.jspecify.annotations.Nullable;

/** A load's target, with what it can do. */
public record OpenTarget(Target target, Abilities abilities) implements AutoCloseable {
  /** Null if it keeps none. */
  public @Nullable LoadHistory history() {
    return abilities.has(Ability.HISTORY) ? target.history() : null;
  }

  @Override
  public void close() {
    target.close();
  }
}
