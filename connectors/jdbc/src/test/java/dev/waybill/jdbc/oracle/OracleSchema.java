package dev.waybill.jdbc.oracle;

import dev.waybill.api.type.DataType;
import dev.waybill.jdbc.TestDatabase;
import java.util.Locale;

/** A schema whose plain names are in upper case. */
abstract class OracleSchema extends TestDatabase {
  @Override
  public String quote(String name) {
    return '"'
        + (name.matches("[a-z][a-z0-9_]*") ? name.toUpperCase(Locale.ROOT) : name.replace('"', '_'))
        + '"';
  }

  @Override
  public boolean refuses(DataType type, String value) {
    return isOffCalendar(value)
        || isNegativeZero(value)
        || value.isEmpty()
        || value.equals("1582-10-10");
  }
}
