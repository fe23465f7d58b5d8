CREATE EXTENSION citext;
CREATE EXTENSION btree_gist;
CREATE SCHEMA "Sales Dept";
COMMENT ON SCHEMA "Sales Dept" IS 'it''s "quoted"; and\more';
CREATE TYPE mood AS ENUM ('sad', 'ok', 'o''joy');
CREATE TYPE pair AS (a integer, b text);
CREATE TYPE span AS RANGE (subtype = float8);
CREATE FUNCTION is_code(text) RETURNS boolean LANGUAGE sql IMMUTABLE AS $$ SELECT $1 ~ '^[A-Z]+$' $$;
CREATE DOMAIN code AS varchar(5) NOT NULL DEFAULT 'A' CHECK (is_code(VALUE));
CREATE COLLATION bytes (provider = libc, locale = 'C');
CREATE SEQUENCE tickets START 100 INCREMENT 5 CYCLE MAXVALUE 1000;
CREATE SEQUENCE unused;

CREATE TABLE store (
  id integer GENERATED ALWAYS AS IDENTITY (START WITH 10) PRIMARY KEY,
  code code UNIQUE,
  manager integer,
  gone text,
  ticket integer DEFAULT nextval('tickets')
) WITH (fillfactor = 80);
ALTER TABLE store DROP COLUMN gone;
CREATE TABLE staff (
  id serial PRIMARY KEY,
  store integer NOT NULL REFERENCES store ON UPDATE CASCADE ON DELETE RESTRICT,
  boss integer REFERENCES staff,
  email citext UNIQUE,
  name text COLLATE bytes,
  shout text GENERATED ALWAYS AS (upper(name)) STORED,
  moods mood[] DEFAULT '{ok}',
  pair pair,
  span span,
  words tsvector,
  doc jsonb,
  changed timestamptz(3),
  pay money
);
ALTER TABLE store ADD FOREIGN KEY (manager) REFERENCES staff DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE staff ALTER name SET STATISTICS 500, ALTER doc SET STORAGE EXTERNAL, REPLICA IDENTITY FULL;
CREATE INDEX by_name ON staff (lower(name) DESC NULLS LAST) INCLUDE (store) WHERE boss IS NOT NULL;
CREATE INDEX by_doc ON staff USING gin (doc jsonb_path_ops);
ALTER TABLE staff CLUSTER ON staff_pkey;
CREATE STATISTICS staff_stats ON store, boss FROM staff;
COMMENT ON INDEX by_name IS 'An index';
COMMENT ON CONSTRAINT staff_boss_fkey ON staff IS 'A key';

CREATE TABLE "Sales Dept"."Sale" (
  id bigserial,
  day date NOT NULL,
  staff integer REFERENCES staff,
  "Net Amount" numeric CHECK ("Net Amount" >= 0),
  PRIMARY KEY (id, day)
) PARTITION BY RANGE (day);
CREATE TABLE "Sales Dept".old PARTITION OF "Sales Dept"."Sale" FOR VALUES FROM (MINVALUE) TO ('2020-01-01');
CREATE TABLE recent PARTITION OF "Sales Dept"."Sale" DEFAULT PARTITION BY HASH (id);
CREATE TABLE recent_0 PARTITION OF recent FOR VALUES WITH (MODULUS 2, REMAINDER 0);
CREATE TABLE recent_1 PARTITION OF recent FOR VALUES WITH (MODULUS 2, REMAINDER 1);
CREATE INDEX ON "Sales Dept"."Sale" (staff);
CREATE TABLE refund (sale bigint, day date, FOREIGN KEY (sale, day) REFERENCES "Sales Dept"."Sale");

CREATE TABLE booking (room integer, during tsrange, EXCLUDE USING gist (room WITH =, during WITH &&));
CREATE TABLE city (name text NOT NULL, people integer);
CREATE TABLE capital (country text) INHERITS (city);
CREATE UNLOGGED TABLE scratch (n integer);
CREATE TABLE audit (what text);

INSERT INTO store (code) VALUES ('AB'), ('CD');
INSERT INTO staff (store, boss, email, name, moods, pair, span, words, doc, changed, pay) VALUES
  (10, NULL, 'Ann@x', 'ann', '{sad,o''joy}', (1, 'a,b'), '[1.5,2)', 'a:1 b', '{"a": [1]}', 'infinity', 1.25),
  (11, 1, 'bob@x', E'b\tob\\', NULL, NULL, 'empty', NULL, 'null', '2020-01-01 00:00:00.123+02', NULL);
UPDATE store SET manager = id - 9;
SET CONSTRAINTS ALL IMMEDIATE;
INSERT INTO "Sales Dept"."Sale" (day, staff, "Net Amount")
  SELECT date '2019-12-20' + n, 1 + n % 2, n / 3.0 FROM generate_series(1, 30) n;
INSERT INTO refund VALUES (1, '2019-12-21');
INSERT INTO booking VALUES (1, '[2020-01-01, 2020-01-02)');
INSERT INTO city VALUES ('Leeds', -1);
INSERT INTO capital VALUES ('Oslo', 7, 'NO');
INSERT INTO scratch VALUES (1);
ALTER TABLE city ADD CONSTRAINT lived_in CHECK (people > 0) NOT VALID;

CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN INSERT INTO public.audit VALUES (TG_OP); RETURN NEW; END $$;
CREATE TRIGGER noted AFTER INSERT OR UPDATE ON staff FOR EACH ROW EXECUTE FUNCTION note();
CREATE TRIGGER asleep BEFORE INSERT ON store FOR EACH ROW EXECUTE FUNCTION note();
ALTER TABLE store DISABLE TRIGGER asleep;
CREATE FUNCTION team(integer) RETURNS SETOF staff LANGUAGE sql STABLE AS 'SELECT * FROM public.staff WHERE store = $1';
CREATE PROCEDURE wipe() LANGUAGE sql AS 'DELETE FROM public.scratch';
CREATE AGGREGATE joined(text) (sfunc = textcat, stype = text, initcond = '');
CREATE VIEW teams WITH (security_barrier) AS SELECT s.id, s.code, joined(f.name) FROM store s JOIN staff f ON f.store = s.id GROUP BY s.id;
CREATE MATERIALIZED VIEW totals AS SELECT staff, sum("Net Amount") FROM "Sales Dept"."Sale" GROUP BY 1;
CREATE UNIQUE INDEX ON totals (staff);
CREATE MATERIALIZED VIEW later AS SELECT 1 AS one WITH NO DATA;
CREATE RULE keep AS ON DELETE TO audit DO INSTEAD NOTHING;

ALTER TABLE staff ENABLE ROW LEVEL SECURITY;
CREATE POLICY own ON staff TO clerk USING (store = 10);
GRANT USAGE ON SCHEMA "Sales Dept" TO clerk;
GRANT SELECT ON staff, teams TO clerk;
GRANT UPDATE (manager) ON store TO clerk;
GRANT USAGE ON SEQUENCE tickets TO clerk;
REVOKE EXECUTE ON FUNCTION team FROM PUBLIC;
ALTER TABLE booking OWNER TO clerk;
ALTER DEFAULT PRIVILEGES IN SCHEMA public GRANT SELECT ON TABLES TO clerk;

-- Last, as the driver splits no statements after such a body.
CREATE FUNCTION headcount() RETURNS bigint LANGUAGE sql BEGIN ATOMIC SELECT count(*) FROM staff; END;
