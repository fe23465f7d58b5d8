package dev.waybill.cli.pipeline;

import dev.waybill.Load;
import dev.waybill.SqlScript;
import dev.waybill.api.Place;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A step that is ready to run.
 *
 * @param load the load itself; for a check, what reads its query; for SQL, where it runs
 * @param script null unless the step is SQL
 * @param reads where it reads from; empty for a query that may name anything
 * @param writes null for a check
 * @param snapshot that which it shares with its neighbours, if any
 */
public record Step(
    String name,
    Place place,
    Kind kind,
    Load load,
    @Nullable SqlScript script,
    List<String> reads,
    @Nullable String writes,
    @Nullable SharedSnapshot snapshot) {

  /** What a step does. */
  public enum Kind {
    LOAD,
    SYNC,
    MIGRATE,
    SQL,
    CHECK;

    /** Whether it takes the options of a command that moves rows. */
    public boolean loads() {
      return this == LOAD || this == SYNC || this == MIGRATE;
    }

    /** Its key in the file. */
    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** Whether this step may find something else, or nothing, until an earlier one has run. */
  public boolean mayNeed(Step earlier) {
    String made = earlier.writes;
    if (made == null) {
      return false;
    }
    return reads.isEmpty()
        || (earlier.kind == Kind.SQL && made.equals(writes))
        || reads.stream().anyMatch(read -> overlap(read, made));
  }

  private static boolean overlap(String read, String made) {
    String beforePattern = read.split("[*?\\[{]", -1)[0];
    return read.startsWith(made) || made.startsWith(beforePattern);
  }
}
