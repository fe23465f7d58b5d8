package dev.waybill.engine.stage;

import java.time.Duration;
import java.util.OptionalDouble;

/** Hears how far a load is, a few times a second and from one thread. */
public interface ProgressListener {
  /**
   * Takes the rows read so far.
   *
   * @param fraction from 0 to 1, where the size of the source is known
   */
  void report(long rows, OptionalDouble fraction, Duration elapsed);
}
