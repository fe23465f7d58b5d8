package dev.waybill.ducklake;

class PostgresCatalogTest extends DuckDbCatalogTest {
  @Override
  Dialect dialect() {
    return Dialect.POSTGRESQL;
  }
}
