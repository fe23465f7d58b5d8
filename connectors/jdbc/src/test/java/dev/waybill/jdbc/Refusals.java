package dev.waybill.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.waybill.api.LoadException;

/** Runs what must fail. */
public final class Refusals {
  private Refusals() {}

  public static LoadException refusal(Runnable action) {
    LoadException refusal = catchThrowableOfType(LoadException.class, action::run);
    assertThat(refusal).as("a refusal").isNotNull();
    return refusal;
  }
}
