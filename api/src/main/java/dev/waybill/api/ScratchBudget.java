package dev.waybill.api;

import java.util.function.LongPredicate;

/**
 * {@code --temp-limit}: one allowance for all that a load keeps in scratch space. Whoever writes a
 * file there claims its bytes first, and DuckDB may spill into what is left. Thread-safe.
 */
public final class ScratchBudget {
  public static final long UNLIMITED = Long.MAX_VALUE;

  private final long limit;
  private long claimed;
  private LongPredicate spiller = room -> true;

  public ScratchBudget(long limit) {
    this.limit = limit;
  }

  public long limit() {
    return limit;
  }

  /** Tells the one who takes the rest how much that is, now and later. It says if that suffices. */
  public synchronized void leaveRestTo(LongPredicate spiller) {
    this.spiller = spiller;
    if (!spiller.test(limit - claimed)) {
      throw new IllegalStateException("the limit on spilling was not accepted");
    }
  }

  /**
   * A claim of no bytes yet.
   *
   * @param what for the refusal: {@code the copy of standard input}
   * @param remedy one besides raising the limit: {@code load it from a file}; empty if none
   */
  public Claim claim(String what, String remedy) {
    return new Claim(what, remedy);
  }

  private synchronized boolean change(long bytes) {
    if (limit == UNLIMITED || bytes == 0) {
      return true;
    }
    if (bytes > limit - claimed || (!spiller.test(limit - claimed - bytes) && bytes > 0)) {
      return false;
    }
    claimed += bytes;
    return true;
  }

  /** Some of the budget. Close it when its files are deleted, or never if they last the load. */
  public final class Claim implements AutoCloseable {
    private final String what;
    private final String remedy;
    private long bytes;

    private Claim(String what, String remedy) {
      this.what = what;
      this.remedy = remedy;
    }

    /** Makes the claim this large, if there is room. */
    public synchronized boolean tryResize(long wanted) {
      boolean fits = change(wanted - bytes);
      if (fits) {
        bytes = wanted;
      }
      return fits;
    }

    /** Makes the claim this large, or stops the load. */
    public void resize(long wanted) {
      if (!tryResize(wanted)) {
        throw new LoadException(
            ErrorCode.LIMIT_EXCEEDED,
            "%s needs %s or more of scratch space, which --temp-limit %s does not leave; raise the limit%s"
                .formatted(
                    what,
                    Texts.size(wanted),
                    Texts.size(limit),
                    remedy.isEmpty() ? "" : ", or " + remedy));
      }
    }

    @Override
    public void close() {
      resize(0);
    }
  }
}
