CREATE TABLE customer (id NUMBER(10) NOT NULL, email VARCHAR2(40) NOT NULL, tier VARCHAR2(9) NOT NULL, note VARCHAR2(9), created DATE);
INSERT INTO customer VALUES (1, 'a@x', 'gold', NULL, DATE '2020-01-02'), (2, 'b@x', 'basic', 'new', DATE '2021-01-02');
CREATE TABLE invoice (id NUMBER(10) NOT NULL, customer_id NUMBER(10), qty NUMBER(4), price NUMBER(9, 2), total NUMBER(13, 2), ticket NUMBER(10));
INSERT INTO invoice VALUES (1, 1, 2, 1.25, 2.5, 100);

-- The dictionary is on the search path, and no part of the shop.
CREATE SCHEMA dictionary;
SET SCHEMA dictionary;
CREATE DOMAIN word AS varchar;
CREATE DOMAIN shop AS varchar DEFAULT 'SHOP';
CREATE TABLE all_tab_cols (table_name word, column_id int, column_name word, data_type word, data_precision int, data_scale int, nullable word, data_default word) AS VALUES
  ('CUSTOMER', 1, 'ID', 'NUMBER', 10, 0, 'N', '"SHOP"."ISEQ$$_71".nextval'), ('CUSTOMER', 2, 'EMAIL', 'VARCHAR2', NULL, NULL, 'N', NULL),
  ('CUSTOMER', 3, 'TIER', 'VARCHAR2', NULL, NULL, 'N', '''basic'' '), ('CUSTOMER', 4, 'NOTE', 'VARCHAR2', NULL, NULL, 'Y', ''''''),
  ('CUSTOMER', 5, 'CREATED', 'DATE', NULL, NULL, 'Y', 'sysdate' || CHR(10)),
  ('INVOICE', 1, 'ID', 'NUMBER', 10, 0, 'N', '"SHOP"."ISEQ$$_72".nextval'), ('INVOICE', 2, 'CUSTOMER_ID', 'NUMBER', 10, 0, 'Y', 'NULL '),
  ('INVOICE', 3, 'QTY', 'NUMBER', 4, 0, 'Y', '1 '), ('INVOICE', 4, 'PRICE', 'NUMBER', 9, 2, 'Y', NULL), ('INVOICE', 5, 'TOTAL', 'NUMBER', 13, 2, 'Y', '"QTY"*"PRICE"'),
  ('INVOICE', 6, 'TICKET', 'NUMBER', 10, 0, 'Y', '"SHOP"."TICKETS"."NEXTVAL"'), ('INVOICE', NULL, 'SYS_NC00007$', 'RAW', NULL, NULL, 'Y', '"PRICE"'),
  ('SPENDING', 1, 'WHO', 'VARCHAR2', NULL, NULL, 'Y', NULL), ('SPENDING', 2, 'SPENT', 'NUMBER', NULL, NULL, 'Y', NULL);
ALTER TABLE all_tab_cols ADD (owner shop, collation word AS CASE data_type WHEN 'VARCHAR2' THEN 'USING_NLS_COMP' END,
  virtual_column word AS CASE WHEN column_name IN ('TOTAL', 'SYS_NC00007$') THEN 'YES' ELSE 'NO' END, default_on_null word AS CASE column_name WHEN 'TIER' THEN 'YES' ELSE 'NO' END);
CREATE VIEW all_tab_columns AS SELECT * EXCEPT (virtual_column) FROM all_tab_cols WHERE column_name NOT LIKE 'SYS_NC%';
CREATE TABLE all_tab_identity_cols (owner word, table_name word, column_name word, generation_type word, sequence_name word) AS VALUES
  ('SHOP', 'CUSTOMER', 'ID', 'ALWAYS', 'ISEQ$$_71'), ('SHOP', 'INVOICE', 'ID', 'BY DEFAULT', 'ISEQ$$_72');
CREATE TABLE all_sequences (sequence_name word, last_number int, increment_by int) AS VALUES ('ISEQ$$_71', 21, 1), ('ISEQ$$_72', 2, 1), ('TICKETS', 105, 5);
ALTER TABLE all_sequences ADD (sequence_owner shop, min_value int DEFAULT 1, max_value NUMBER(28) DEFAULT 9999999999999999999999999999, cycle_flag word DEFAULT 'N');
CREATE TABLE all_constraints (table_name word, constraint_name word, constraint_type word, search_condition word, index_name word, r_owner word, r_constraint_name word, delete_rule word) AS VALUES
  ('CUSTOMER', 'CUSTOMER_PK', 'P', NULL, 'CUSTOMER_PK', NULL, NULL, NULL), ('CUSTOMER', 'EMAIL_UK', 'U', NULL, 'BY_EMAIL', NULL, NULL, NULL),
  ('CUSTOMER', 'SYS_C001', 'C', '"ID" IS NOT NULL', NULL, NULL, NULL, NULL), ('CUSTOMER', 'EMAIL_NN', 'C', '"EMAIL" IS NOT NULL', NULL, NULL, NULL, NULL),
  ('CUSTOMER', 'TIER_CK', 'C', 'tier in (''gold'', ''basic'')', NULL, NULL, NULL, NULL), ('INVOICE', 'SYS_C002', 'P', NULL, 'SYS_C002', NULL, NULL, NULL),
  ('INVOICE', 'SYS_C003', 'C', '"PRICE" IS NOT NULL', NULL, NULL, NULL, NULL), ('INVOICE', 'QTY_CK', 'C', '"QTY">0', NULL, NULL, NULL, NULL),
  ('INVOICE', 'DEAR_CK', 'C', 'price > 100', NULL, NULL, NULL, NULL), ('INVOICE', 'CUSTOMER_FK', 'R', NULL, NULL, 'SHOP', 'CUSTOMER_PK', 'CASCADE'),
  ('INVOICE', 'TICKET_FK', 'R', NULL, NULL, 'DESK', 'TICKET_PK', 'NO ACTION'), ('BIN$a==$0', 'BIN$b==$0', 'C', 'a > 0', NULL, NULL, NULL, NULL);
ALTER TABLE all_constraints ADD (owner shop, search_condition_vc word AS search_condition, status word DEFAULT 'ENABLED', validated word DEFAULT 'VALIDATED',
  deferrable word DEFAULT 'NOT DEFERRABLE', deferred word DEFAULT 'IMMEDIATE');
UPDATE all_constraints SET status = 'DISABLED' WHERE constraint_name = 'DEAR_CK';
UPDATE all_constraints SET validated = 'NOT VALIDATED' WHERE constraint_name IN ('DEAR_CK', 'SYS_C003');
UPDATE all_constraints SET deferrable = 'DEFERRABLE' WHERE constraint_name = 'EMAIL_UK';
CREATE TABLE all_cons_columns (table_name word, constraint_name word, column_name word, position int) AS VALUES
  ('CUSTOMER', 'CUSTOMER_PK', 'ID', 1), ('CUSTOMER', 'EMAIL_UK', 'EMAIL', 1), ('CUSTOMER', 'EMAIL_NN', 'EMAIL', NULL),
  ('INVOICE', 'SYS_C002', 'ID', 1), ('INVOICE', 'CUSTOMER_FK', 'CUSTOMER_ID', 1), ('INVOICE', 'TICKET_FK', 'TICKET', 1);
ALTER TABLE all_cons_columns ADD owner shop;
CREATE TABLE all_indexes (table_name word, index_name word, index_type word, uniqueness word) AS VALUES
  ('CUSTOMER', 'CUSTOMER_PK', 'NORMAL', 'UNIQUE'), ('CUSTOMER', 'BY_EMAIL', 'NORMAL', 'NONUNIQUE'), ('CUSTOMER', 'BY_NOTE', 'FUNCTION-BASED NORMAL', 'UNIQUE'),
  ('CUSTOMER', 'WORDS', 'DOMAIN', 'NONUNIQUE'), ('INVOICE', 'SYS_C002', 'NORMAL', 'UNIQUE'), ('INVOICE', 'BY_PRICE', 'FUNCTION-BASED NORMAL', 'NONUNIQUE');
ALTER TABLE all_indexes ADD (owner shop, table_owner shop);
CREATE TABLE all_ind_columns (index_name word, column_position int, column_name word, descend word) AS VALUES
  ('CUSTOMER_PK', 1, 'ID', 'ASC'), ('BY_EMAIL', 1, 'EMAIL', 'ASC'), ('BY_EMAIL', 2, 'TIER', 'ASC'), ('BY_NOTE', 1, 'SYS_NC00006$', 'ASC'), ('WORDS', 1, 'NOTE', 'ASC'),
  ('SYS_C002', 1, 'ID', 'ASC'), ('BY_PRICE', 2, 'QTY', 'ASC'), ('BY_PRICE', 1, 'SYS_NC00007$', 'DESC');
ALTER TABLE all_ind_columns ADD (index_owner shop, table_owner shop);
CREATE TABLE all_ind_expressions (index_owner word, index_name word, column_position int, column_expression word) AS VALUES
  ('SHOP', 'BY_NOTE', 1, 'UPPER("NOTE")'), ('SHOP', 'BY_PRICE', 1, '"PRICE"');
CREATE TABLE all_views (owner word, view_name word, text word) AS VALUES
  ('SHOP', 'SPENDING', 'select c.email || c.note, sum(nvl(i.total, 0)) from customer c join shop.invoice i on i.customer_id = c.id group by c.email, c.note');
CREATE TABLE all_triggers (table_owner word, table_name word, trigger_name word, trigger_type word, triggering_event word, when_clause word, status word, trigger_body word) AS VALUES
  ('SHOP', 'INVOICE', 'STAMP', 'BEFORE EACH ROW', 'INSERT', 'new.ticket IS NULL', 'ENABLED', 'BEGIN :new.ticket := tickets.NEXTVAL; END;');
CREATE TABLE all_source (owner word, type word, name word, line int, text word) AS VALUES
  ('SHOP', 'PROCEDURE', 'TIDY', 2, 'BEGIN NULL; END;'), ('SHOP', 'PROCEDURE', 'TIDY', 1, 'PROCEDURE tidy IS' || CHR(10)), ('SHOP', 'TRIGGER', 'STAMP', 1, 'TRIGGER stamp');
CREATE TABLE all_synonyms (owner word, synonym_name word, table_owner word, table_name word) AS VALUES ('SHOP', 'CLIENT', 'SHOP', 'CUSTOMER');
CREATE TABLE all_tables (owner word, table_name word, temporary word) AS VALUES ('SHOP', 'CUSTOMER', 'N'), ('SHOP', 'INVOICE', 'N'), ('SHOP', 'BASKET', 'Y');
CREATE TABLE all_policies (object_owner word, object_name word, policy_name word) AS VALUES ('SHOP', 'INVOICE', 'OWN_ROWS');
CREATE TABLE all_part_tables (owner word, table_name word, partitioning_type word) AS VALUES ('SHOP', 'INVOICE', 'HASH');
CREATE TABLE all_mviews (owner word, mview_name word, query word);
