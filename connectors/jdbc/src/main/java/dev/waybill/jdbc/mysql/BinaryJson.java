package dev.waybill.jdbc.mysql;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import dev.waybill.api.Texts;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarCharVector;
import org.jspecify.annotations.Nullable;

/** MySQL's JSON column, which keeps a number in 64 bits, and one member of each name. */
final class BinaryJson {
  private static final String REMEDY = "; make the column a LONGTEXT, or convert it in --select";

  /** What every double keeps, however its text is parsed. */
  private static final int SAFE_DIGITS = 15;

  private static final JsonFactory JSON =
      JsonFactory.builder()
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .streamReadConstraints(
              StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
          .build();

  private BinaryJson() {}

  static @Nullable String refusal(FieldVector vector, int row) {
    try (JsonParser parser = JSON.createParser(((VarCharVector) vector).get(row))) {
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        if (token.isNumeric() && !keepsNumber(parser)) {
          return "holds the number %s, which MySQL's JSON may round"
                  .formatted(Texts.quote(parser.getText()))
              + REMEDY;
        }
      }
      return null;
    } catch (IOException | NumberFormatException e) {
      return "repeats a key, or is otherwise more than MySQL's JSON holds" + REMEDY;
    }
  }

  private static boolean keepsNumber(JsonParser parser) throws IOException {
    if (parser.currentToken() == JsonToken.VALUE_NUMBER_INT) {
      BigInteger whole = parser.getBigIntegerValue();
      if (whole.bitLength() <= (whole.signum() < 0 ? Long.SIZE - 1 : Long.SIZE)) {
        return true;
      }
    }
    BigDecimal number = parser.getDecimalValue().stripTrailingZeros();
    double size = Math.abs(number.doubleValue());
    return number.signum() == 0
        || (number.precision() <= SAFE_DIGITS
            && size >= Double.MIN_NORMAL
            && Double.isFinite(size));
  }
}
