package dev.waybill;

import java.time.Duration;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * How far a load is.
 *
 * @param rows the rows read so far
 * @param fraction from 0 to 1, where the size of the source is known
 */
public record Progress(long rows, OptionalDouble fraction, Duration elapsed) {
  public double rowsPerSecond() {
    return rows * 1e9 / Math.max(1, elapsed.toNanos());
  }

  /** The time still needed at the pace so far. */
  public Optional<Duration> timeLeft() {
    double done = fraction.orElse(0);
    return done <= 0
        ? Optional.empty()
        : Optional.of(Duration.ofMillis((long) (elapsed.toMillis() * (1 - done) / done)));
  }
}
