# yaml-language-server: $schema=../docs/pipeline.schema.json
connections:
  shop: shop.duckdb

steps:
  - name: land
    load:
      from: orders.csv
      to: shop
      table: landing.orders
      mode: replace

  - name: no order twice
    connection: shop
    check: SELECT order_id FROM landing.orders GROUP BY order_id HAVING count(*) > 1

  - name: model
    connection: shop
    sql: |
      CREATE TABLE IF NOT EXISTS revenue (customer VARCHAR, total DECIMAL(18,2));
      DELETE FROM revenue;
      INSERT INTO revenue
      SELECT customer, sum(quantity * unit_price) FROM landing.orders GROUP BY customer;

  - name: export
    load:
      from: shop
      from-table: revenue
      to: revenue.csv
      mode: replace
