SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE public._waybill_lx_format (
    version integer
);
ALTER TABLE public._waybill_lx_format OWNER TO fixture_loader;
CREATE TABLE public._waybill_lx_locks (
    sync_id character varying(64) NOT NULL,
    run_id character varying(64),
    machine character varying(128),
    process_id bigint
);
ALTER TABLE public._waybill_lx_locks OWNER TO fixture_loader;
CREATE TABLE public._waybill_lx_runs (
    run_id character varying(64) NOT NULL,
    sync_id character varying(64),
    settings text,
    started_at character varying(32),
    ended_at character varying(32),
    status character varying(16)
);
ALTER TABLE public._waybill_lx_runs OWNER TO fixture_loader;
CREATE TABLE public._waybill_lx_syncs (
    sync_id character varying(64) NOT NULL,
    env_name text,
    settings text,
    created_at character varying(32)
);
ALTER TABLE public._waybill_lx_syncs OWNER TO fixture_loader;
CREATE TABLE public._waybill_lx_tables (
    run_id character varying(64) NOT NULL,
    table_number integer NOT NULL,
    schema_name text,
    table_name text,
    status character varying(16),
    row_count bigint,
    detail text
);
ALTER TABLE public._waybill_lx_tables OWNER TO fixture_loader;
CREATE TABLE public._waybill_lx_watermarks (
    folder_id character varying(64) NOT NULL,
    folder text,
    sync_id character varying(64),
    column_name text,
    watermark character varying(128),
    first_run character varying(64),
    published_as text
);
ALTER TABLE public._waybill_lx_watermarks OWNER TO fixture_loader;
INSERT INTO public._waybill_lx_format VALUES (1);
INSERT INTO public._waybill_lx_runs VALUES ('c0cf11a1-c18e-44d1-833d-e64c94235051', 'nightly', '{"incremental_table":["public.orders:id:int"],"output_dir":["/srv/fixture/exports"],"source_db_auth_id":["shop"],"source_schema_name":["public"]}', '2027-01-01T03:52:21.056Z', '2027-01-01T03:52:21.443191219Z', 'failed');
INSERT INTO public._waybill_lx_syncs VALUES ('nightly', 'default', '{"incremental_table":["public.orders:id:int"],"output_dir":["/srv/fixture/exports"],"source_db_auth_id":["shop"],"source_schema_name":["public"]}', '2027-01-01T03:52:20.515652909Z');
INSERT INTO public._waybill_lx_tables VALUES ('c0cf11a1-c18e-44d1-833d-e64c94235051', 1, 'public', 'orders', 'exported', 2, '');
INSERT INTO public._waybill_lx_tables VALUES ('c0cf11a1-c18e-44d1-833d-e64c94235051', 2, 'public', 'staff', 'failed', 0, 'cannot read table public.staff: division by zero; check the SQL, which is PostgreSQL''s and may only read');
INSERT INTO public._waybill_lx_watermarks VALUES ('10d83d4c-5e7a-32be-9b5f-36b5b7830925', '/srv/fixture/exports/public/orders/', 'nightly', 'id', '2', 'c0cf11a1-c18e-44d1-833d-e64c94235051', '');
ALTER TABLE ONLY public._waybill_lx_locks
    ADD CONSTRAINT _waybill_lx_locks_pkey PRIMARY KEY (sync_id);
ALTER TABLE ONLY public._waybill_lx_runs
    ADD CONSTRAINT _waybill_lx_runs_pkey PRIMARY KEY (run_id);
ALTER TABLE ONLY public._waybill_lx_syncs
    ADD CONSTRAINT _waybill_lx_syncs_pkey PRIMARY KEY (sync_id);
ALTER TABLE ONLY public._waybill_lx_tables
    ADD CONSTRAINT _waybill_lx_tables_pkey PRIMARY KEY (run_id, table_number);
ALTER TABLE ONLY public._waybill_lx_watermarks
    ADD CONSTRAINT _waybill_lx_watermarks_pkey PRIMARY KEY (folder_id);
