package dev.waybill.kit.file.history;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.target.TableState;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table's state as a chain of records, for a target that keeps the earlier ones. The first record
 * is {@code VERSION TEXT}, and each later one is {@code VERSION diff1 DIFFERENCE}. So what is
 * stored grows with what is new, and the records up to any of them give the state of that time.
 */
public final class StateChain {
  private static final String DIFFERENCE = "diff1 ";

  /** A smaller state is always stored whole. */
  private static final int SMALL = 1024;

  /** Reading copies the state once for each record. */
  private static final int LONGEST = 500;

  /**
   * A record to store.
   *
   * @param startsChain whether the earlier records are no longer needed to read the state
   */
  public record Link(String text, boolean startsChain) {}

  private StateChain() {}

  /**
   * The state after the last of these records; null if there are none.
   *
   * @param records in any order. Those before the last whole one are ignored
   */
  public static @Nullable TableState read(TableName table, List<String> records) {
    TableState state = null;
    try {
      for (String record : current(records)) {
        long version = version(record);
        String body = body(record);
        if (!isWhole(record)) {
          if (state == null || state.version() + 1 != version) {
            throw new IllegalArgumentException(
                "the record before %s is missing".formatted(version));
          }
          body = TextDiff.apply(state.text(), body.substring(DIFFERENCE.length()));
        }
        state = new TableState(table, version, body);
      }
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      throw new LoadException(
          ErrorCode.TARGET_FAILED,
          "the stored cursor of table %s is damaged; load the table anew under another name"
              .formatted(table),
          e);
    }
    return state;
  }

  /** The record that follows these, for a state whose version is the next one. */
  public static Link next(List<String> records, TableState state) {
    Link whole = new Link(state.version() + " " + state.text(), true);
    TableState before = state.text().length() < SMALL ? null : read(state.table(), records);
    if (before == null || before.version() + 1 != state.version()) {
      return whole;
    }
    List<String> chain = current(records);
    String difference = TextDiff.between(before.text(), state.text());
    long differences = chain.stream().skip(1).mapToLong(String::length).sum() + difference.length();
    return chain.size() >= LONGEST || differences >= state.text().length()
        ? whole
        : new Link(state.version() + " " + DIFFERENCE + difference, false);
  }

  private static List<String> current(List<String> records) {
    List<String> sorted =
        records.stream().sorted(Comparator.comparingLong(StateChain::version)).toList();
    int start = Math.max(0, sorted.size() - 1);
    while (start > 0 && !isWhole(sorted.get(start))) {
      start--;
    }
    return sorted.subList(start, sorted.size());
  }

  private static long version(String record) {
    return Long.parseLong(record, 0, record.indexOf(' '), 10);
  }

  private static String body(String record) {
    return record.substring(record.indexOf(' ') + 1);
  }

  private static boolean isWhole(String record) {
    return !record.startsWith(DIFFERENCE, record.indexOf(' ') + 1);
  }
}
