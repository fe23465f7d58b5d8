package dev.waybill.jdbc.mysql;

import dev.waybill.jdbc.write.Bookkeeping;

/** Waybill's own tables in MySQL. Their keys are bytes, which no collation takes for equal. */
final class MySqlBookkeeping implements Bookkeeping {
  @Override
  public String longText() {
    return "LONGTEXT";
  }

  @Override
  public String keyText() {
    return "VARBINARY(600)";
  }

  @Override
  public String orderColumn() {
    return "number";
  }

  @Override
  public String createLoads(String table) {
    return """
        CREATE TABLE %s (
          number BIGINT AUTO_INCREMENT PRIMARY KEY, load_id VARBINARY(3000) NOT NULL UNIQUE,
          committed_at DATETIME(6) NOT NULL DEFAULT CURRENT_TIMESTAMP(6), waybill LONGTEXT NOT NULL,
          witness VARCHAR(64), KEY (witness))%s"""
        .formatted(table, options());
  }

  @Override
  public String options() {
    return MySql.TABLE_OPTIONS;
  }
}
