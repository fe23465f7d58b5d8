package dev.waybill.jdbc.oracle;

import dev.waybill.jdbc.type.JdbcColumn;
import dev.waybill.jdbc.write.MergeSyntax;

/**
 * Oracle's comparisons. Its UPDATE is the standard's, as its MERGE cannot set a column that the
 * condition names.
 */
final class OracleMerges implements MergeSyntax {
  @Override
  public String same(JdbcColumn column, String stored, String staged) {
    return column.isLargeObject()
        ? "DBMS_LOB.COMPARE(%s, %s) = 0".formatted(stored, staged)
        : equal(stored, staged);
  }

  /** A large object has no order, but its start has. */
  @Override
  public String sortable(JdbcColumn column, String value) {
    return column.isLargeObject() ? "DBMS_LOB.SUBSTR(%s, 1000, 1)".formatted(value) : value;
  }

  @Override
  public String characterAt(String text, int position) {
    return "SUBSTR(%s, %s, 1)".formatted(text, position);
  }
}
