package dev.waybill.ducklake;

import dev.waybill.ducklake.catalog.CatalogDialect;

class SqliteCatalogTest extends DuckDbCatalogTest {
  @Override
  CatalogDialect dialect() {
    return CatalogDialect.SQLITE;
  }
}
