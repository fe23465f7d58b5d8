CREATE TABLE customer (
  Id int AUTO_INCREMENT PRIMARY KEY,
  Email varchar(20) NOT NULL UNIQUE COMMENT 'Where to write',
  Tier enum('basic', 'gold') NOT NULL DEFAULT 'basic',
  Active tinyint(1) NOT NULL DEFAULT 1,
  Note varchar(40) DEFAULT 'it''s new',
  Created datetime NOT NULL DEFAULT CURRENT_TIMESTAMP
) COMMENT 'Who buys';
CREATE TABLE invoice (
  Id int AUTO_INCREMENT PRIMARY KEY,
  Customer_Id int NOT NULL,
  Qty int NOT NULL CHECK (Qty > 0),
  Price decimal(8, 2) NOT NULL,
  Total decimal(12, 2) AS (Qty * Price) STORED,
  CONSTRAINT fair CHECK (Price BETWEEN 0 AND 1000),
  FOREIGN KEY (Customer_Id) REFERENCES customer (Id) ON DELETE CASCADE,
  INDEX by_price (Price DESC, Qty)
);
CREATE VIEW spending AS
  SELECT c.Email, sum(i.Total) AS Spent
  FROM customer c JOIN invoice i ON i.Customer_Id = c.Id
  WHERE c.Active GROUP BY c.Email;
