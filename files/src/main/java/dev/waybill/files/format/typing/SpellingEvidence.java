package dev.waybill.files.format.typing;

import java.io.Serializable;

/**
 * Which of up to three spellings read all of a column's values, and whether they agree on them.
 * Sets of spellings have a bit each. Sets of pairs have the bits 1 for (0, 1), 2 for (0, 2) and 4
 * for (1, 2).
 */
final class SpellingEvidence implements Serializable {
  /** The first value that no spelling reads. Such values rule no spelling out. */
  final Example unreadable = new Example();

  /** The first value with two meanings. */
  final Example disputed = new Example();

  private final Example[] against = {new Example(), new Example(), new Example()};
  private final long[] misses = new long[3];
  private final int allowed;
  private int possible;
  private int disagreements;
  private long readable;

  SpellingEvidence(int allowed) {
    this.allowed = allowed;
    this.possible = allowed;
  }

  void observe(int valid, int pairs, byte[] bytes, int from, int to, long origin) {
    if (valid == 0) {
      unreadable.offer(bytes, from, to, origin);
      return;
    }
    readable++;
    possible &= valid;
    for (int rest = allowed & ~valid; rest != 0; rest &= rest - 1) {
      int spelling = Integer.numberOfTrailingZeros(rest);
      misses[spelling]++;
      against[spelling].offer(bytes, from, to, origin);
    }
    if (pairs != 0) {
      disagreements |= pairs;
      disputed.offer(bytes, from, to, origin);
    }
  }

  /** Counts a value that every spelling reads alike. */
  void observePlain() {
    readable++;
  }

  void merge(SpellingEvidence other) {
    unreadable.merge(other.unreadable);
    disputed.merge(other.disputed);
    for (int i = 0; i < misses.length; i++) {
      against[i].merge(other.against[i]);
      misses[i] += other.misses[i];
    }
    possible &= other.possible;
    disagreements |= other.disagreements;
    readable += other.readable;
  }

  long readable() {
    return readable;
  }

  boolean readsAll() {
    return !unreadable.exists() && possible != 0;
  }

  /** Whether some values demand one spelling and some another. */
  boolean isMixed() {
    return possible == 0;
  }

  boolean isSettled() {
    return Integer.bitCount(possible) == 1;
  }

  /** The spelling that reads the most values, and of several the first. */
  int best() {
    int best = Integer.numberOfTrailingZeros(allowed);
    for (int i = best + 1; i < misses.length; i++) {
      if ((allowed >> i & 1) != 0 && misses[i] < misses[best]) {
        best = i;
      }
    }
    return best;
  }

  /** The first value that the {@link #best} spelling does not read, though another does. */
  Example outlier() {
    return against[best()];
  }

  /** The pairs of spellings between which the column does not decide, though it matters. */
  int openPairs() {
    return switch (possible) {
      case 0b000 -> 0b111;
      case 0b011 -> disagreements & 1;
      case 0b101 -> disagreements & 2;
      case 0b110 -> disagreements & 4;
      case 0b111 -> disagreements;
      default -> 0;
    };
  }

  /** Eight bits that change whenever a conclusion may. */
  int state() {
    return possible
        | disagreements << 3
        | (unreadable.exists() ? 64 : 0)
        | (readable > 0 ? 128 : 0);
  }
}
