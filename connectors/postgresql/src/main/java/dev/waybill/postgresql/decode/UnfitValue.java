package dev.waybill.postgresql.decode;

/** A value has no place in its column's type. Its message is the value, the cause and a remedy. */
public final class UnfitValue extends RuntimeException {
  private final boolean unforeseen;

  private UnfitValue(String problem, boolean unforeseen) {
    super(problem + "; keep it as text with --type COLUMN=VARCHAR", null, false, false);
    this.unforeseen = unforeseen;
  }

  static UnfitValue refused(String problem) {
    return new UnfitValue(problem, false);
  }

  static UnfitValue unforeseen(String problem) {
    return new UnfitValue(problem, true);
  }

  /** Whether a {@link Survey} that had met the value would have chosen another type. */
  public boolean isUnforeseen() {
    return unforeseen;
  }
}
