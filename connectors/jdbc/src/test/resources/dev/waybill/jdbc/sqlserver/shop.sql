CREATE TABLE Customer (Id int NOT NULL, Email varchar(40) NOT NULL, Tier varchar(9) NOT NULL, Active boolean NOT NULL, Banned boolean NOT NULL,
  Created timestamp NOT NULL, Card varchar(9), Since int);
INSERT INTO Customer VALUES (1, 'a@x', 'gold', TRUE, FALSE, '2020-01-02 03:04:05', 'c1', 2020), (2, 'b@x', 'basic', FALSE, FALSE, '2021-01-02 03:04:05', 'c1', 2021);
CREATE TABLE Invoice (Id int NOT NULL, CustomerId int NOT NULL, Qty int NOT NULL, Price decimal(9, 2) NOT NULL, Total decimal(20, 2), Ticket bigint);
INSERT INTO Invoice VALUES (1, 1, 2, 1.25, 2.5, 100);

CREATE SCHEMA sys;
SET SCHEMA sys;
CREATE DOMAIN flag AS tinyint DEFAULT 0;
CREATE TABLE system_columns (name varchar) AS VALUES 'temporal_type', 'last_used_value';
CREATE TABLE schemas (schema_id int, name varchar) AS VALUES (1, 'dbo'), (4, 'sys');
-- The type is a char(2), whose padding SQL Server ignores in an IN, and H2 does not.
CREATE TABLE objects (object_id int, name varchar, type varchar(2), parent_object_id int) AS VALUES
  (10, 'Customer', 'U', 0), (20, 'Invoice', 'U', 0), (30, 'Spending', 'V', 0), (40, 'Audit', 'TR', 20), (50, 'Positive', 'R', 0), (11, 'DF_Tier', 'D', 10);
ALTER TABLE objects ADD (schema_id int DEFAULT 1, is_ms_shipped flag);
CREATE TABLE tables (object_id int, temporal_type int) AS VALUES (10, 2), (20, 0);
CREATE TABLE types (user_type_id int, name varchar) AS VALUES (56, 'int'), (61, 'datetime'), (104, 'bit'), (106, 'decimal'), (127, 'bigint'), (231, 'nvarchar');
CREATE TABLE columns (object_id int, column_id int, name varchar, system_type_id int, precision int, scale int, is_nullable flag, default_object_id int, collation_name varchar) AS VALUES
  (10, 1, 'Id', 56, 10, 0, 0, 0, NULL), (10, 2, 'Email', 231, 0, 0, 0, 0, 'SQL_Latin1_General_CP1_CI_AS'), (10, 3, 'Tier', 231, 0, 0, 0, 11, 'Latin1_General_BIN2'),
  (10, 4, 'Active', 104, 1, 0, 0, 12, NULL), (10, 5, 'Banned', 104, 1, 0, 0, 13, NULL), (10, 7, 'Created', 61, 23, 3, 0, 14, NULL),
  (10, 8, 'Card', 231, 0, 0, 1, 0, 'Latin1_General_CS_AS'), (10, 9, 'Since', 56, 10, 0, 1, 0, NULL),
  (20, 1, 'Id', 56, 10, 0, 0, 0, NULL), (20, 2, 'CustomerId', 56, 10, 0, 0, 0, NULL), (20, 3, 'Qty', 56, 10, 0, 0, 21, NULL),
  (20, 4, 'Price', 106, 9, 2, 0, 0, NULL), (20, 5, 'Total', 106, 20, 2, 1, 0, NULL), (20, 6, 'Ticket', 127, 19, 0, 1, 22, NULL), (30, 1, 'Who', 231, 0, 0, 0, 0, NULL);
CREATE TABLE default_constraints (object_id int, parent_object_id int, name varchar, definition varchar) AS VALUES
  (11, 10, 'DF_Tier', '(N''basic'')'), (12, 10, 'DF_Active', '((1))'), (13, 10, 'DF_Banned', '(CONVERT([bit],(0)))'), (14, 10, 'DF_Created', '(getdate())'),
  (21, 20, 'DF_Qty', '(CONVERT([int],(1),0))'), (22, 20, 'DF_Ticket', '(NEXT VALUE FOR [dbo].[Tickets])');
CREATE TABLE computed_columns (object_id int, column_id int, name varchar, definition varchar, is_persisted flag) AS VALUES
  (10, 9, 'Since', '(datepart(year,[Created]))', 0), (20, 5, 'Total', '([Qty]*[Price])', 1);
CREATE TABLE identity_columns (object_id int, column_id int, seed_value int, increment_value int, last_value int) AS VALUES (10, 1, 1, 1, 7), (20, 1, 1, 1, 1);
CREATE TABLE check_constraints (object_id int, parent_object_id int, name varchar, definition varchar, is_disabled flag) AS VALUES
  (15, 10, 'CK_Tier', '([Tier]=N''gold'' OR [Tier]=N''basic'')', 0), (23, 20, 'CK_Qty', '([Qty]>(0))', 0), (24, 20, 'CK_Dear', '([Price]>(100))', 1);
CREATE TABLE indexes (object_id int, index_id int, name varchar, type int, type_desc varchar, is_unique flag, is_primary_key flag, is_unique_constraint flag,
    is_disabled flag, has_filter flag, filter_definition varchar) AS VALUES
  (10, 1, 'PK_Customer', 1, 'CLUSTERED', 1, 1, 0, 0, 0, NULL), (10, 2, 'UQ_Email', 2, 'NONCLUSTERED', 1, 0, 1, 0, 0, NULL),
  (10, 3, 'IX_Card', 2, 'NONCLUSTERED', 1, 0, 0, 0, 1, '([Card] IS NOT NULL AND [Active]=(1))'),
  (20, 0, NULL, 0, 'HEAP', 0, 0, 0, 0, 0, NULL), (20, 2, 'PK_Invoice', 2, 'NONCLUSTERED', 1, 1, 0, 0, 0, NULL), (20, 3, 'IX_Price', 2, 'NONCLUSTERED', 0, 0, 0, 0, 0, NULL),
  (20, 4, 'IX_Off', 2, 'NONCLUSTERED', 0, 0, 0, 1, 0, NULL), (20, 5, 'IX_Store', 6, 'NONCLUSTERED COLUMNSTORE', 0, 0, 0, 0, 0, NULL),
  (30, 1, 'IX_Spending', 1, 'CLUSTERED', 1, 0, 0, 0, 0, NULL);
ALTER TABLE indexes ADD (is_hypothetical flag, data_space_id int DEFAULT 1);
CREATE TABLE index_columns (object_id int, index_id int, column_id int, key_ordinal int, is_descending_key flag, is_included_column flag) AS VALUES
  (10, 1, 1, 1, 0, 0), (10, 2, 2, 1, 0, 0), (10, 3, 8, 1, 0, 0), (20, 2, 1, 1, 0, 0),
  (20, 3, 3, 2, 0, 0), (20, 3, 4, 1, 1, 0), (20, 3, 6, 0, 0, 1), (20, 4, 3, 1, 0, 0), (20, 5, 3, 0, 0, 1), (30, 1, 1, 1, 0, 0);
CREATE TABLE fulltext_indexes (object_id int) AS VALUES 10;
CREATE TABLE partition_schemes (data_space_id int, name varchar);
CREATE TABLE foreign_keys (object_id int, name varchar, parent_object_id int, referenced_object_id int, delete_referential_action_desc varchar,
    update_referential_action_desc varchar, is_disabled flag, is_not_trusted flag) AS VALUES
  (25, 'FK_Customer', 20, 10, 'CASCADE', 'NO_ACTION', 0, 0), (26, 'FK_Off', 20, 10, 'NO_ACTION', 'NO_ACTION', 1, 1);
CREATE TABLE foreign_key_columns (constraint_object_id int, constraint_column_id int, parent_column_id int, referenced_column_id int) AS VALUES (25, 1, 2, 1), (26, 1, 3, 1);
CREATE TABLE sequences (schema_id int, name varchar, start_value bigint, increment bigint, minimum_value bigint, maximum_value bigint, is_cycling flag,
    current_value bigint, last_used_value bigint) AS VALUES
  (1, 'Tickets', 100, 5, -9223372036854775808, 9223372036854775807, 0, 100, 100), (1, 'Unused', 1, 1, -2147483648, 2147483647, 0, 1, NULL);
CREATE TABLE sql_modules (object_id int, definition varchar) AS VALUES
  (30, '-- What each has spent
CREATE VIEW [dbo].[Spending] (Who, Spent, Invoices) WITH SCHEMABINDING AS
SELECT c.Email + N''!'', SUM(ISNULL(i.Total, 0)), COUNT_BIG(*) FROM dbo.Customer AS c INNER JOIN [dbo].[Invoice] i ON i.CustomerId = c.Id GROUP BY c.Email;'),
  (40, 'CREATE TRIGGER Audit ON dbo.Invoice AFTER INSERT AS PRINT 1'), (50, 'CREATE RULE Positive AS @n > 0');
