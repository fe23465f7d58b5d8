package dev.waybill.jdbc.oracle;

import dev.waybill.jdbc.write.Bookkeeping;

/** Waybill's own tables in Oracle. */
final class OracleBookkeeping implements Bookkeeping {
  @Override
  public String longText() {
    return "CLOB";
  }

  @Override
  public String keyText() {
    return "VARCHAR2(450 CHAR)";
  }

  @Override
  public String bigInteger() {
    return "NUMBER(19)";
  }
}
