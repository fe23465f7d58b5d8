package dev.waybill.files.format.typing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.type.DataType;
import dev.waybill.files.format.notation.Quantity;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** Counts values such as {@code $5}, {@code 12 %} or {@code 3.5 kg} among a column's text. */
final class Quantities implements Serializable {
  final Example first = new Example();
  private long texts;
  private long quantities;
  private int scale;
  private @Nullable String unit;
  private boolean hasSeveralUnits;
  private transient @Nullable Quantity quantity;
  private transient @Nullable Numeral numeral;

  /** Takes note of a trimmed value that has no type. */
  void observe(byte[] bytes, int from, int to, long origin) {
    texts++;
    if (quantity == null || numeral == null) {
      quantity = new Quantity();
      numeral = new Numeral();
    }
    if (quantity.read(bytes, from, to) != Quantity.Kind.NONE
        && (numeral.read(quantity.number(), 0, quantity.numberLength(), '.')
            || numeral.read(quantity.number(), 0, quantity.numberLength(), ','))) {
      quantities++;
      addUnit(quantity.unit());
      scale = Math.max(scale, numeral.writtenScale());
      first.offer(bytes, from, to, origin);
    }
  }

  private void addUnit(String next) {
    hasSeveralUnits |= unit != null && !unit.equals(next);
    unit = next;
  }

  void merge(Quantities other) {
    first.merge(other.first);
    texts += other.texts;
    hasSeveralUnits |= other.hasSeveralUnits;
    if (other.unit != null) {
      addUnit(other.unit);
    }
    quantities += other.quantities;
    scale = Math.max(scale, other.scale);
  }

  boolean areMost() {
    return quantities * 2 > texts;
  }

  /** What they measure, if all have one unit. */
  Quantity.Kind kind() {
    if (hasSeveralUnits) {
      return Quantity.Kind.OTHER;
    }
    byte[] bytes = first.text().getBytes(UTF_8);
    return new Quantity().read(bytes, 0, bytes.length);
  }

  /** A type with room for their numbers, and for longer ones that were not looked at. */
  DataType type() {
    return scale <= 4
        ? DataType.decimal(18, 4)
        : DataType.decimal(DataType.MAX_DECIMAL_PRECISION, 22);
  }
}
