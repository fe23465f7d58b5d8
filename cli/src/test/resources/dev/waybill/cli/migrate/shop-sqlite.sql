CREATE TABLE [customer] (
  [Id] INTEGER PRIMARY KEY AUTOINCREMENT,
  [Email] VARCHAR(20) NOT NULL UNIQUE, -- a remark, with a comma
  [Tier] TEXT NOT NULL DEFAULT 'basic' CHECK (Tier IN ('basic', 'gold')),
  [Active] BOOLEAN NOT NULL DEFAULT 1,
  [Note] VARCHAR(40) DEFAULT 'it''s new',
  [Created] DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP
);
CREATE TABLE [invoice] (
  [Id] INTEGER PRIMARY KEY AUTOINCREMENT,
  [Customer_Id] INTEGER NOT NULL REFERENCES customer ON DELETE CASCADE,
  [Qty] INTEGER NOT NULL CHECK (Qty > 0),
  [Price] DECIMAL(8, 2) NOT NULL,
  [Total] DECIMAL(12, 2) GENERATED ALWAYS AS (Qty * Price) STORED,
  CONSTRAINT fair CHECK (Price BETWEEN 0 AND 1000)
);
CREATE INDEX by_price ON invoice (Price DESC, Qty);
CREATE VIEW spending AS
  SELECT c.Email, sum(i.Total) AS Spent
  FROM customer c JOIN invoice i ON i.Customer_Id = c.Id
  WHERE c.Active GROUP BY c.Email;
