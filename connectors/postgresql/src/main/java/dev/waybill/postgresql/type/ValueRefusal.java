package dev.waybill.postgresql.type;

/** An encoder will not send a value. The message follows the value in the row's rejection. */
public final class ValueRefusal extends RuntimeException {
  public static final String NUL =
      "holds a NUL character, which PostgreSQL cannot store; remove it with --select";

  public ValueRefusal(String reason) {
    super(reason, null, false, false);
  }

  public static ValueRefusal tooFine(String problem) {
    return new ValueRefusal(
        problem + "; widen the column (see --evolve), or round it with --select");
  }

  public static ValueRefusal tooLarge(String problem) {
    return new ValueRefusal(
        problem + "; widen the column (see --evolve), or change the value with --select");
  }

  public static ValueRefusal outOfRange(String type) {
    return new ValueRefusal(
        "is outside the range of PostgreSQL's "
            + type
            + "; use a wider type, or change the value with --select");
  }
}
