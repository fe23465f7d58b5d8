package dev.waybill.benchmarks.features;

/**
 * An application's database in SQL that PostgreSQL, MariaDB and SQLite all take: five tables with
 * primary keys, six further indexes and four foreign keys.
 *
 * @param orders how many there are. Each has three lines, and all tables together have 4.72 times
 *     as many rows
 */
record ShopSchema(int orders) {

  static final int INDEXES = 11;
  static final int FOREIGN_KEYS = 4;

  /** Each system's words for what the standard leaves open. */
  enum Dialect {
    POSTGRESQL(
        "serial PRIMARY KEY",
        "timestamp",
        "timestamp '2024-01-01' + (%s) * interval '1 second'",
        "generate_series(1, %s) AS numbers (n)"),
    MARIADB(
        "int AUTO_INCREMENT PRIMARY KEY",
        "datetime",
        "timestamp '2024-01-01 00:00:00' + INTERVAL (%s) SECOND",
        "(SELECT seq AS n FROM seq_1_to_%s) AS numbers"),
    SQLITE(
        "INTEGER PRIMARY KEY",
        "datetime",
        "datetime(1704067200 + (%s), 'unixepoch')",
        "(SELECT value AS n FROM generate_series(1, %s))");

    private final String identity;
    private final String timestamp;
    private final String time;
    private final String numbers;

    Dialect(String identity, String timestamp, String time, String numbers) {
      this.identity = identity;
      this.timestamp = timestamp;
      this.time = time;
      this.numbers = numbers;
    }

    private String text(String... parts) {
      return this == MARIADB
          ? "concat(" + String.join(", ", parts) + ")"
          : String.join(" || ", parts);
    }
  }

  private int customers() {
    return Math.max(1, orders / 5);
  }

  private int products() {
    return Math.max(1, orders / 50);
  }

  /** The statements that make and fill it. */
  String script(Dialect sql) {
    return """
        CREATE TABLE customers (id %1$s, email varchar(80) NOT NULL, name varchar(60) NOT NULL, country char(2), joined %2$s NOT NULL);
        CREATE TABLE products (id %1$s, title varchar(100) NOT NULL, price decimal(10,2) NOT NULL CHECK (price >= 0));
        CREATE TABLE orders (id %1$s, customer_id int NOT NULL, placed %2$s NOT NULL, status varchar(12) NOT NULL DEFAULT 'new', note text,
          FOREIGN KEY (customer_id) REFERENCES customers (id));
        CREATE TABLE order_lines (id %1$s, order_id int NOT NULL, product_id int NOT NULL, quantity int NOT NULL DEFAULT 1, amount decimal(12,2) NOT NULL,
          FOREIGN KEY (order_id) REFERENCES orders (id) ON DELETE CASCADE, FOREIGN KEY (product_id) REFERENCES products (id));
        CREATE TABLE visits (id %1$s, customer_id int, seen %2$s NOT NULL, page text NOT NULL, seconds double precision,
          FOREIGN KEY (customer_id) REFERENCES customers (id));
        CREATE UNIQUE INDEX customers_email ON customers (email);
        CREATE INDEX orders_customer ON orders (customer_id);
        CREATE INDEX orders_placed ON orders (placed);
        CREATE INDEX lines_order ON order_lines (order_id);
        CREATE INDEX lines_product ON order_lines (product_id);
        CREATE INDEX visits_customer ON visits (customer_id, seen);
        """
            .formatted(sql.identity, sql.timestamp)
        + fill(
            sql,
            "customers",
            customers(),
            sql.text("'user'", "(n * 37 % 1000)", "'.'", "n", "'@example.com'"),
            sql.text("'Customer number '", "n"),
            "CASE n % 3 WHEN 0 THEN 'DE' WHEN 1 THEN 'BR' END",
            sql.time.formatted("n * 61"))
        + fill(
            sql,
            "products",
            products(),
            sql.text("'A product of the series '", "n"),
            "n % 9973 / 100.0")
        + fill(
            sql,
            "orders",
            orders,
            "1 + n * 131 % " + customers(),
            sql.time.formatted("n * 29"),
            "CASE n % 4 WHEN 0 THEN 'new' ELSE 'delivered' END",
            "CASE WHEN n % 5 = 0 THEN "
                + sql.text(
                    "'Please leave parcel '", "n", "' with the neighbours on the second floor'")
                + " END")
        + fill(
            sql,
            "order_lines",
            3 * orders,
            "1 + n % " + orders,
            "1 + n * 17 % " + products(),
            "1 + n % 7",
            "n % 99991 / 100.0")
        + fill(
            sql,
            "visits",
            Math.max(1, orders / 2),
            "CASE WHEN n % 4 > 0 THEN 1 + n * 71 % " + customers() + " END",
            sql.time.formatted("n * 53"),
            sql.text("'/catalogue/section/'", "(n % 977)", "'/item?ref='", "n"),
            "n % 1009 / 8.0");
  }

  private static String fill(Dialect sql, String table, int rows, String... values) {
    return "INSERT INTO %s SELECT n, %s FROM %s;\n"
        .formatted(table, String.join(", ", values), sql.numbers.formatted(rows));
  }

  /** A query for one line that tells whether a copy has the rows. */
  static String checksum() {
    return """
        SELECT (SELECT sum(length(email)) FROM customers), (SELECT count(*) FROM products), (SELECT sum(customer_id) + count(note) FROM orders),
          (SELECT sum(CAST(round(amount * 100) AS integer)) + sum(order_id) FROM order_lines), (SELECT sum(length(page)) FROM visits)""";
  }
}
