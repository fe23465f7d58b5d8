package dev.waybill.api.source;

import dev.waybill.api.Place;

/**
 * A value would have changed a decision that was made from a sample. The engine discards what it
 * staged, plans once more from {@link ReadRequest.Evidence#EVERYTHING}, and starts again.
 */
public final class SampleMisledException extends RuntimeException {
  private final boolean isLearnt;

  public SampleMisledException(Place place) {
    this("the sample did not foresee " + place, false);
  }

  private SampleMisledException(String message, boolean isLearnt) {
    super(message, null, false, false);
    this.isLearnt = isLearnt;
  }

  /** The same, from a source whose next sample will take the value in. */
  public SampleMisledException learnt() {
    return new SampleMisledException(String.valueOf(getMessage()), true);
  }

  /** Whether the engine may as well plan from a sample again. */
  public boolean isLearnt() {
    return isLearnt;
  }
}
