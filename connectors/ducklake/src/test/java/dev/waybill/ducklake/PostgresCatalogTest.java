package dev.waybill.ducklake;

import dev.waybill.ducklake.catalog.CatalogDialect;

class PostgresCatalogTest extends DuckDbCatalogTest {
  @Override
  CatalogDialect dialect() {
    return CatalogDialect.POSTGRESQL;
  }
}
