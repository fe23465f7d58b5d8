package dev.waybill.api.type;

/** What a mapping from one type to another does to values. */
public enum Fidelity {
  /** The same type. */
  EXACT,
  /** Another type, which holds every value. */
  WIDENING,
  /** The type does not hold every value. One that would change is refused. */
  LOSSY;

  /** The fidelity of putting values of one type into another. */
  public static Fidelity of(DataType from, DataType to) {
    if (from.equals(to)) {
      return EXACT;
    }
    return to.holds(from) ? WIDENING : LOSSY;
  }
}
