package dev.waybill.api.target;

import dev.waybill.api.type.DataType;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A column of an {@link ExistingTable}.
 *
 * @param typeName as the target spells it
 * @param type the values that it holds exactly; VARCHAR where the server reads them from text; null
 *     where that depends on the source, as for an unsized {@code numeric}
 */
public record ExistingColumn(String name, String typeName, @Nullable DataType type, Filling filling)
    implements Serializable {
  /** Whether a load has to supply the column. */
  public enum Filling {
    /** It is NOT NULL and has no default. */
    REQUIRED,
    /** It takes NULL, and has no default. */
    OPTIONAL,
    /** The target has a value for a new row without one. */
    DEFAULTED,
    /** The target computes it, and takes no value. */
    GENERATED;

    public static Filling of(boolean nullable, boolean hasDefault, boolean generated) {
      if (generated) {
        return GENERATED;
      }
      if (hasDefault) {
        return DEFAULTED;
      }
      return nullable ? OPTIONAL : REQUIRED;
    }
  }
}
