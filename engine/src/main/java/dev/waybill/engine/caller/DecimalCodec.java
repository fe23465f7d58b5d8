package dev.waybill.engine.caller;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.type.DataType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarCharVector;

/** BigDecimal and BigInteger, whose values decide the scale. Their raw form is text. */
final class DecimalCodec implements Codec {
  private static final int SMALL_PRECISION = 18;

  /** Spare digits, for the larger values of a later load. */
  private static final int ROOM = 4;

  /** Beyond this scale, either way, the text has an exponent in place of zeros. */
  private static final int WIDEST_PLAIN = 1000;

  private final boolean alwaysWide;
  private long wholeDigits;
  private int scale;

  DecimalCodec(boolean alwaysWide) {
    this.alwaysWide = alwaysWide;
  }

  @Override
  public DataType type() {
    if (fellBackToText()) {
      return DataType.VARCHAR;
    }
    boolean small = !alwaysWide && wholeDigits + scale + ROOM <= SMALL_PRECISION;
    return DataType.decimal(small ? SMALL_PRECISION : DataType.MAX_DECIMAL_PRECISION, scale);
  }

  @Override
  public DataType rawType() {
    return DataType.VARCHAR;
  }

  @Override
  public boolean dependsOnValues() {
    return true;
  }

  @Override
  public boolean fellBackToText() {
    return wholeDigits + scale > DataType.MAX_DECIMAL_PRECISION;
  }

  @Override
  public long write(Object value, FieldVector raw, int row) {
    BigDecimal number =
        value instanceof BigInteger whole ? new BigDecimal(whole) : (BigDecimal) value;
    scale = Math.max(scale, number.scale());
    wholeDigits = Math.max(wholeDigits, (long) number.precision() - number.scale());
    boolean plain = Math.abs((long) number.scale()) <= WIDEST_PLAIN;
    byte[] text = (plain ? number.toPlainString() : number.toString()).getBytes(UTF_8);
    ((VarCharVector) raw).setSafe(row, text);
    return 2L * Long.BYTES + text.length;
  }

  @Override
  public void copy(FieldVector raw, FieldVector typed, int row) {
    if (!(typed instanceof DecimalVector decimals)) {
      typed.copyFromSafe(row, row, raw);
      return;
    }
    BigDecimal number = new BigDecimal(new String(((VarCharVector) raw).get(row), UTF_8));
    if (wholeDigits + scale <= SMALL_PRECISION) {
      decimals.setSafe(row, number.scaleByPowerOfTen(scale).longValueExact());
    } else {
      decimals.setSafe(row, number.setScale(scale, RoundingMode.UNNECESSARY));
    }
  }
}
