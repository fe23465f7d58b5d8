package dev.waybill.files.table;

import static dev.waybill.sql.DuckDbSql.literal;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.sql.DuckDb;
import java.math.BigInteger;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** What {@code --at} names. */
public sealed interface SnapshotChoice {
  /** A snapshot or version, by its number. */
  record Numbered(long number) implements SnapshotChoice {}

  /** The last snapshot or version that is not later than a time. */
  record Timed(Instant time) implements SnapshotChoice {}

  /** Reads the option. A time without a zone is in the load's. */
  static SnapshotChoice parse(String at, DuckDb duckDb) {
    return at.matches("\\d{1,19}") && new BigInteger(at).bitLength() < Long.SIZE
        ? new Numbered(Long.parseLong(at))
        : new Timed(time(at, duckDb));
  }

  private static Instant time(String at, DuckDb duckDb) {
    List<Long> micros =
        duckDb.query(
            "SELECT epoch_us(t) FROM (SELECT TRY(CAST(%s AS TIMESTAMPTZ)) AS t) WHERE isfinite(t)"
                .formatted(literal(at)),
            row -> row.getLong(1));
    if (micros.isEmpty()) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "%s is neither a snapshot's number nor a time; write one such as 12 or '2031-05-06 18:00:00'"
              .formatted(Texts.quote(at)));
    }
    return Instant.EPOCH.plus(micros.get(0), ChronoUnit.MICROS);
  }
}
