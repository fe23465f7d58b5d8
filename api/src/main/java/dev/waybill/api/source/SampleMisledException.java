package dev.waybill.api.source;

import dev.waybill.api.Place;

/**
 * A value would have changed a decision that was made from a sample. The engine discards what it
 * staged, plans once more from {@link ReadRequest.Evidence#EVERYTHING}, and starts again.
 */
public final class SampleMisledException extends RuntimeException {
  public SampleMisledException(Place place) {
    super("the sample did not foresee " + place, null, false, false);
  }
}
