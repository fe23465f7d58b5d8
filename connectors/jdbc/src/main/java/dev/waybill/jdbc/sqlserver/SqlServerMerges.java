package dev.waybill.jdbc.sqlserver;

import dev.waybill.api.type.DataType;
import dev.waybill.jdbc.type.JdbcColumn;
import dev.waybill.jdbc.write.MergeSyntax;
import dev.waybill.kit.sql.dialect.MergeDialect;
import java.util.Map;

/** SQL Server's comparisons, and its UPDATE of a join. */
final class SqlServerMerges implements MergeSyntax {
  @Override
  public boolean canJoin(JdbcColumn column) {
    return !column.typeName().matches("n?text|image|xml|json|geometry|geography");
  }

  /** Both text and bytes are compared as if the shorter were padded, so their lengths count too. */
  @Override
  public String same(JdbcColumn column, String stored, String staged) {
    if (column.holdsText()) {
      return sameBytes("CAST(%s AS nvarchar(max))", stored, staged);
    }
    return column.holdsFloats() || DataType.BLOB.equals(column.type())
        ? sameBytes("%s", stored, staged)
        : equal(stored, staged);
  }

  private static String sameBytes(String form, String stored, String staged) {
    return "CAST(%1$s AS varbinary(max)) = CAST(%2$s AS varbinary(max)) AND DATALENGTH(%1$s) = DATALENGTH(%2$s)"
        .formatted(form.formatted(stored), form.formatted(staged));
  }

  @Override
  public boolean ignoresCollations() {
    return true;
  }

  @Override
  public String sortable(JdbcColumn column, String value) {
    return column.holdsText() ? value + " " + SqlServerTypes.BINARY_COLLATION : value;
  }

  @Override
  public String characterAt(String text, int position) {
    return "SUBSTRING(%s, %s, 1)".formatted(text, position);
  }

  @Override
  public String update(
      String table, String alias, String other, String on, Map<String, String> values) {
    return "UPDATE %s SET %s FROM %s %1$s JOIN %s ON %s"
        .formatted(alias, MergeDialect.assignments(values), table, other, on);
  }

  @Override
  public String delete(String table, String alias, String other, String on) {
    return "DELETE %2$s FROM %1$s %2$s JOIN %3$s ON %4$s".formatted(table, alias, other, on);
  }
}
