CREATE TYPE tier AS ENUM ('basic', 'gold');
CREATE SEQUENCE customer_ids;
CREATE SEQUENCE invoice_ids;
CREATE TABLE customer (
  Id INTEGER PRIMARY KEY DEFAULT nextval('customer_ids'),
  Email VARCHAR NOT NULL UNIQUE,
  Tier tier NOT NULL DEFAULT 'basic',
  Active BOOLEAN NOT NULL DEFAULT true,
  Note VARCHAR DEFAULT 'it''s new',
  Created TIMESTAMP NOT NULL DEFAULT current_timestamp
);
COMMENT ON TABLE customer IS 'Who buys';
COMMENT ON COLUMN customer.Email IS 'Where to write';
CREATE TABLE invoice (
  Id INTEGER PRIMARY KEY DEFAULT nextval('invoice_ids'),
  Customer_Id INTEGER NOT NULL REFERENCES customer (Id),
  Qty INTEGER NOT NULL CHECK (Qty > 0),
  Price DECIMAL(8, 2) NOT NULL CHECK (Price BETWEEN 0 AND 1000),
  Total DECIMAL(12, 2) AS (Qty * Price)
);
CREATE INDEX by_price ON invoice (Price, Qty);
CREATE VIEW spending AS
  SELECT c.Email, sum(i.Total) AS Spent
  FROM customer c JOIN invoice i ON i.Customer_Id = c.Id
  WHERE c.Active GROUP BY c.Email;
