package dev.waybill.jdbc.sqlserver;

import dev.waybill.jdbc.write.Bookkeeping;

/** Waybill's own tables in SQL Server. */
final class SqlServerBookkeeping implements Bookkeeping {
  @Override
  public String longText() {
    return "nvarchar(max)";
  }

  /** It fills the 900 bytes of a clustered key. */
  @Override
  public String keyText() {
    return "nvarchar(450) " + SqlServerTypes.BINARY_COLLATION;
  }

  @Override
  public String createLoads(String table) {
    return """
        CREATE TABLE %s (
          load_number bigint IDENTITY PRIMARY KEY, load_id %s NOT NULL UNIQUE,
          committed_at datetime2 NOT NULL DEFAULT SYSUTCDATETIME(), waybill %s NOT NULL)"""
        .formatted(table, keyText(), longText());
  }
}
