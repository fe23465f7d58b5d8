package dev.waybill.ducklake;

class SqliteCatalogTest extends DuckDbCatalogTest {
  @Override
  Dialect dialect() {
    return Dialect.SQLITE;
  }
}
