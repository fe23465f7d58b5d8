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
CREATE TABLE public.ducklake_column (
    column_id bigint,
    begin_snapshot bigint,
    end_snapshot bigint,
    table_id bigint,
    column_order bigint,
    column_name character varying,
    column_type character varying,
    initial_default character varying,
    default_value character varying,
    nulls_allowed boolean,
    parent_column bigint,
    default_value_type character varying,
    default_value_dialect character varying
);
ALTER TABLE public.ducklake_column OWNER TO fixture_loader;
CREATE TABLE public.ducklake_column_mapping (
    mapping_id bigint,
    table_id bigint,
    type character varying
);
ALTER TABLE public.ducklake_column_mapping OWNER TO fixture_loader;
CREATE TABLE public.ducklake_column_tag (
    table_id bigint,
    column_id bigint,
    begin_snapshot bigint,
    end_snapshot bigint,
    key character varying,
    value character varying
);
ALTER TABLE public.ducklake_column_tag OWNER TO fixture_loader;
CREATE TABLE public.ducklake_data_file (
    data_file_id bigint NOT NULL,
    table_id bigint,
    begin_snapshot bigint,
    end_snapshot bigint,
    file_order bigint,
    path character varying,
    path_is_relative boolean,
    file_format character varying,
    record_count bigint,
    file_size_bytes bigint,
    footer_size bigint,
    row_id_start bigint,
    partition_id bigint,
    encryption_key character varying,
    mapping_id bigint,
    partial_max bigint
);
ALTER TABLE public.ducklake_data_file OWNER TO fixture_loader;
CREATE TABLE public.ducklake_delete_file (
    delete_file_id bigint NOT NULL,
    table_id bigint,
    begin_snapshot bigint,
    end_snapshot bigint,
    data_file_id bigint,
    path character varying,
    path_is_relative boolean,
    format character varying,
    delete_count bigint,
    file_size_bytes bigint,
    footer_size bigint,
    encryption_key character varying,
    partial_max bigint
);
ALTER TABLE public.ducklake_delete_file OWNER TO fixture_loader;
CREATE TABLE public.ducklake_file_column_stats (
    data_file_id bigint,
    table_id bigint,
    column_id bigint,
    column_size_bytes bigint,
    value_count bigint,
    null_count bigint,
    min_value character varying,
    max_value character varying,
    contains_nan boolean,
    extra_stats character varying
);
ALTER TABLE public.ducklake_file_column_stats OWNER TO fixture_loader;
CREATE TABLE public.ducklake_file_partition_value (
    data_file_id bigint,
    table_id bigint,
    partition_key_index bigint,
    partition_value character varying
);
ALTER TABLE public.ducklake_file_partition_value OWNER TO fixture_loader;
CREATE TABLE public.ducklake_file_variant_stats (
    data_file_id bigint,
    table_id bigint,
    column_id bigint,
    variant_path character varying,
    shredded_type character varying,
    column_size_bytes bigint,
    value_count bigint,
    null_count bigint,
    min_value character varying,
    max_value character varying,
    contains_nan boolean,
    extra_stats character varying
);
ALTER TABLE public.ducklake_file_variant_stats OWNER TO fixture_loader;
CREATE TABLE public.ducklake_files_scheduled_for_deletion (
    data_file_id bigint,
    path character varying,
    path_is_relative boolean,
    schedule_start timestamp with time zone
);
ALTER TABLE public.ducklake_files_scheduled_for_deletion OWNER TO fixture_loader;
CREATE TABLE public.ducklake_inlined_data_tables (
    table_id bigint,
    table_name character varying,
    schema_version bigint
);
ALTER TABLE public.ducklake_inlined_data_tables OWNER TO fixture_loader;
CREATE TABLE public.ducklake_macro (
    schema_id bigint,
    macro_id bigint,
    macro_name character varying,
    begin_snapshot bigint,
    end_snapshot bigint
);
ALTER TABLE public.ducklake_macro OWNER TO fixture_loader;
CREATE TABLE public.ducklake_macro_impl (
    macro_id bigint,
    impl_id bigint,
    dialect character varying,
    sql character varying,
    type character varying
);
ALTER TABLE public.ducklake_macro_impl OWNER TO fixture_loader;
CREATE TABLE public.ducklake_macro_parameters (
    macro_id bigint,
    impl_id bigint,
    column_id bigint,
    parameter_name character varying,
    parameter_type character varying,
    default_value character varying,
    default_value_type character varying
);
ALTER TABLE public.ducklake_macro_parameters OWNER TO fixture_loader;
CREATE TABLE public.ducklake_metadata (
    key character varying NOT NULL,
    value character varying NOT NULL,
    scope character varying,
    scope_id bigint
);
ALTER TABLE public.ducklake_metadata OWNER TO fixture_loader;
CREATE TABLE public.ducklake_name_mapping (
    mapping_id bigint,
    column_id bigint,
    source_name character varying,
    target_field_id bigint,
    parent_column bigint,
    is_partition boolean
);
ALTER TABLE public.ducklake_name_mapping OWNER TO fixture_loader;
CREATE TABLE public.ducklake_partition_column (
    partition_id bigint,
    table_id bigint,
    partition_key_index bigint,
    column_id bigint,
    transform character varying
);
ALTER TABLE public.ducklake_partition_column OWNER TO fixture_loader;
CREATE TABLE public.ducklake_partition_info (
    partition_id bigint,
    table_id bigint,
    begin_snapshot bigint,
    end_snapshot bigint
);
ALTER TABLE public.ducklake_partition_info OWNER TO fixture_loader;
CREATE TABLE public.ducklake_schema (
    schema_id bigint NOT NULL,
    schema_uuid uuid,
    begin_snapshot bigint,
    end_snapshot bigint,
    schema_name character varying,
    path character varying,
    path_is_relative boolean
);
ALTER TABLE public.ducklake_schema OWNER TO fixture_loader;
CREATE TABLE public.ducklake_schema_versions (
    begin_snapshot bigint,
    schema_version bigint,
    table_id bigint
);
ALTER TABLE public.ducklake_schema_versions OWNER TO fixture_loader;
CREATE TABLE public.ducklake_snapshot (
    snapshot_id bigint NOT NULL,
    snapshot_time timestamp with time zone,
    schema_version bigint,
    next_catalog_id bigint,
    next_file_id bigint
);
ALTER TABLE public.ducklake_snapshot OWNER TO fixture_loader;
CREATE TABLE public.ducklake_snapshot_changes (
    snapshot_id bigint NOT NULL,
    changes_made character varying,
    author character varying,
    commit_message character varying,
    commit_extra_info character varying
);
ALTER TABLE public.ducklake_snapshot_changes OWNER TO fixture_loader;
CREATE TABLE public.ducklake_sort_expression (
    sort_id bigint,
    table_id bigint,
    sort_key_index bigint,
    expression character varying,
    dialect character varying,
    sort_direction character varying,
    null_order character varying
);
ALTER TABLE public.ducklake_sort_expression OWNER TO fixture_loader;
CREATE TABLE public.ducklake_sort_info (
    sort_id bigint,
    table_id bigint,
    begin_snapshot bigint,
    end_snapshot bigint
);
ALTER TABLE public.ducklake_sort_info OWNER TO fixture_loader;
CREATE TABLE public.ducklake_table (
    table_id bigint,
    table_uuid uuid,
    begin_snapshot bigint,
    end_snapshot bigint,
    schema_id bigint,
    table_name character varying,
    path character varying,
    path_is_relative boolean
);
ALTER TABLE public.ducklake_table OWNER TO fixture_loader;
CREATE TABLE public.ducklake_table_column_stats (
    table_id bigint,
    column_id bigint,
    contains_null boolean,
    contains_nan boolean,
    min_value character varying,
    max_value character varying,
    extra_stats character varying
);
ALTER TABLE public.ducklake_table_column_stats OWNER TO fixture_loader;
CREATE TABLE public.ducklake_table_stats (
    table_id bigint,
    record_count bigint,
    next_row_id bigint,
    file_size_bytes bigint
);
ALTER TABLE public.ducklake_table_stats OWNER TO fixture_loader;
CREATE TABLE public.ducklake_tag (
    object_id bigint,
    begin_snapshot bigint,
    end_snapshot bigint,
    key character varying,
    value character varying
);
ALTER TABLE public.ducklake_tag OWNER TO fixture_loader;
CREATE TABLE public.ducklake_view (
    view_id bigint,
    view_uuid uuid,
    begin_snapshot bigint,
    end_snapshot bigint,
    schema_id bigint,
    view_name character varying,
    dialect character varying,
    sql character varying,
    column_aliases character varying
);
ALTER TABLE public.ducklake_view OWNER TO fixture_loader;
INSERT INTO public.ducklake_column VALUES (1, 1, NULL, 1, 1, 'id', 'int64', NULL, 'NULL', true, NULL, 'literal', 'duckdb');
INSERT INTO public.ducklake_column VALUES (2, 1, NULL, 1, 2, 'v', 'varchar', NULL, 'NULL', true, NULL, 'literal', 'duckdb');
INSERT INTO public.ducklake_column VALUES (1, 2, NULL, 2, 1, 'id', 'int64', NULL, 'NULL', true, NULL, 'literal', 'duckdb');
INSERT INTO public.ducklake_column VALUES (2, 2, NULL, 2, 2, 'v', 'varchar', NULL, 'NULL', true, NULL, 'literal', 'duckdb');
INSERT INTO public.ducklake_column VALUES (3, 2, NULL, 2, 3, 'changed', 'timestamptz', NULL, 'NULL', true, NULL, 'literal', 'duckdb');
INSERT INTO public.ducklake_column VALUES (4, 2, NULL, 2, 4, 'amount', 'decimal(18,2)', NULL, 'NULL', true, NULL, 'literal', 'duckdb');
INSERT INTO public.ducklake_column VALUES (5, 2, NULL, 2, 5, 'ratio', 'float64', NULL, 'NULL', true, NULL, 'literal', 'duckdb');
INSERT INTO public.ducklake_column VALUES (6, 2, NULL, 2, 6, 'day', 'date', NULL, 'NULL', true, NULL, 'literal', 'duckdb');
INSERT INTO public.ducklake_column VALUES (7, 2, NULL, 2, 7, 'local', 'timestamp', NULL, 'NULL', true, NULL, 'literal', 'duckdb');
INSERT INTO public.ducklake_column VALUES (8, 2, NULL, 2, 8, 'paid', 'boolean', NULL, 'NULL', true, NULL, 'literal', 'duckdb');
INSERT INTO public.ducklake_column VALUES (9, 2, NULL, 2, 9, 'Note', 'varchar', NULL, 'NULL', true, NULL, 'literal', 'duckdb');
INSERT INTO public.ducklake_column VALUES (1, 3, NULL, 3, 1, 'id', 'int64', NULL, 'NULL', true, NULL, 'literal', 'duckdb');
INSERT INTO public.ducklake_column VALUES (2, 3, NULL, 3, 2, 'v', 'varchar', NULL, 'NULL', true, NULL, 'literal', 'duckdb');
INSERT INTO public.ducklake_column VALUES (1, 4, NULL, 4, 1, 'id', 'int64', NULL, 'NULL', true, NULL, 'literal', 'duckdb');
INSERT INTO public.ducklake_column VALUES (2, 4, NULL, 4, 2, 'v', 'varchar', NULL, 'NULL', true, NULL, 'literal', 'duckdb');
INSERT INTO public.ducklake_column VALUES (3, 4, NULL, 4, 3, 'changed', 'int64', NULL, 'NULL', true, NULL, 'literal', 'duckdb');
INSERT INTO public.ducklake_column VALUES (1, 5, NULL, 5, 1, 'id', 'int64', NULL, 'NULL', true, NULL, 'literal', 'duckdb');
INSERT INTO public.ducklake_column VALUES (2, 5, NULL, 5, 2, 'v', 'varchar', NULL, 'NULL', true, NULL, 'literal', 'duckdb');
INSERT INTO public.ducklake_column VALUES (1, 6, NULL, 6, 1, 'id', 'int64', NULL, 'NULL', true, NULL, 'literal', 'duckdb');
INSERT INTO public.ducklake_column VALUES (2, 6, NULL, 6, 2, 'v', 'varchar', NULL, 'NULL', true, NULL, 'literal', 'duckdb');
INSERT INTO public.ducklake_column VALUES (1, 7, NULL, 8, 1, 'id', 'int64', NULL, 'NULL', true, NULL, 'literal', 'duckdb');
INSERT INTO public.ducklake_column VALUES (2, 7, NULL, 8, 2, 'v', 'varchar', NULL, 'NULL', true, NULL, 'literal', 'duckdb');
INSERT INTO public.ducklake_column VALUES (3, 7, NULL, 8, 3, 'changed', 'int64', NULL, 'NULL', true, NULL, 'literal', 'duckdb');
INSERT INTO public.ducklake_data_file VALUES (0, 1, 1, NULL, NULL, 'ducklake-01a2cf60-40ce-7985-ad98-e22c7331599b.parquet', true, 'parquet', 2, 348, 256, 0, NULL, NULL, NULL, NULL);
INSERT INTO public.ducklake_data_file VALUES (1, 2, 2, NULL, NULL, 'ducklake-01a2cf60-435b-79ab-beb0-db7d723b0ce5.parquet', true, 'parquet', 5, 1439, 972, 0, NULL, NULL, NULL, NULL);
INSERT INTO public.ducklake_data_file VALUES (2, 3, 3, NULL, NULL, 'ducklake-01a2cf60-45d7-78a0-9eff-c1882105475d.parquet', true, 'parquet', 3, 358, 256, 0, NULL, NULL, NULL, NULL);
INSERT INTO public.ducklake_data_file VALUES (3, 4, 4, NULL, NULL, 'ducklake-01a2cf60-49d2-7090-b0b2-11a3244f885b.parquet', true, 'parquet', 3, 495, 363, 0, NULL, NULL, NULL, NULL);
INSERT INTO public.ducklake_data_file VALUES (4, 5, 5, NULL, NULL, 'ducklake-01a2cf60-4ef8-7b09-9d11-1054df048efc.parquet', true, 'parquet', 2, 348, 256, 0, NULL, NULL, NULL, NULL);
INSERT INTO public.ducklake_data_file VALUES (5, 6, 6, NULL, NULL, 'v=one/ducklake-01a2cf60-56d3-717a-8620-b7433ed9e850.parquet', true, 'parquet', 1, 332, 255, 0, 7, NULL, NULL, NULL);
INSERT INTO public.ducklake_data_file VALUES (6, 6, 6, NULL, NULL, 'v=two/ducklake-01a2cf60-56d3-7b93-af6b-b545d0fac66f.parquet', true, 'parquet', 1, 332, 255, 1, 7, NULL, NULL, NULL);
INSERT INTO public.ducklake_data_file VALUES (7, 8, 7, NULL, NULL, 'ducklake-01a2cf60-5a4c-7942-984a-ff5f00ca2d5a.parquet', true, 'parquet', 3, 511, 363, 0, NULL, NULL, NULL, NULL);
INSERT INTO public.ducklake_data_file VALUES (9, 8, 8, NULL, NULL, 'ducklake-01a2cf60-5e81-7032-9508-613fe6b5d61b.parquet', true, 'parquet', 1, 628, 509, 3, NULL, NULL, NULL, NULL);
INSERT INTO public.ducklake_delete_file VALUES (8, 8, 8, NULL, 7, 'ducklake-01a2cf60-5e8e-742e-ad04-ea8f4cdfddae-delete.parquet', true, 'parquet', 1, 753, 605, NULL, NULL);
INSERT INTO public.ducklake_file_column_stats VALUES (0, 1, 1, 41, 2, 0, '1', '2', NULL, NULL);
INSERT INTO public.ducklake_file_column_stats VALUES (0, 1, 2, 39, 2, 0, 'one', 'two', NULL, NULL);
INSERT INTO public.ducklake_file_column_stats VALUES (1, 2, 1, 42, 5, 0, '1', '4', NULL, NULL);
INSERT INTO public.ducklake_file_column_stats VALUES (1, 2, 2, 58, 5, 0, 'old', 'undated', NULL, NULL);
INSERT INTO public.ducklake_file_column_stats VALUES (1, 2, 3, 59, 4, 1, '2025-03-01 08:00:00+00', '2025-03-11 11:00:00.25+00', NULL, NULL);
INSERT INTO public.ducklake_file_column_stats VALUES (1, 2, 4, 53, 4, 1, '1.50', '20.00', NULL, NULL);
INSERT INTO public.ducklake_file_column_stats VALUES (1, 2, 5, 57, 4, 1, '0.001', '1e+300', false, NULL);
INSERT INTO public.ducklake_file_column_stats VALUES (1, 2, 6, 43, 4, 1, '2025-03-01', '2025-03-11', NULL, NULL);
INSERT INTO public.ducklake_file_column_stats VALUES (1, 2, 7, 59, 4, 1, '2025-03-01 09:00:00', '2025-03-11 12:00:00.5', NULL, NULL);
INSERT INTO public.ducklake_file_column_stats VALUES (1, 2, 8, 28, 4, 1, '0', '1', NULL, NULL);
INSERT INTO public.ducklake_file_column_stats VALUES (1, 2, 9, 56, 2, 3, 'first', 'né à 東京', NULL, NULL);
INSERT INTO public.ducklake_file_column_stats VALUES (2, 3, 1, 44, 3, 0, '1', '3', NULL, NULL);
INSERT INTO public.ducklake_file_column_stats VALUES (2, 3, 2, 46, 3, 0, 'one', 'two', NULL, NULL);
INSERT INTO public.ducklake_file_column_stats VALUES (3, 4, 1, 40, 3, 0, '1', '3', NULL, NULL);
INSERT INTO public.ducklake_file_column_stats VALUES (3, 4, 2, 40, 3, 0, 'one', 'two', NULL, NULL);
INSERT INTO public.ducklake_file_column_stats VALUES (3, 4, 3, 40, 3, 0, '10', '30', NULL, NULL);
INSERT INTO public.ducklake_file_column_stats VALUES (4, 5, 1, 41, 2, 0, '1', '2', NULL, NULL);
INSERT INTO public.ducklake_file_column_stats VALUES (4, 5, 2, 39, 2, 0, 'one', 'two', NULL, NULL);
INSERT INTO public.ducklake_file_column_stats VALUES (5, 6, 1, 33, 1, 0, '1', '1', NULL, NULL);
INSERT INTO public.ducklake_file_column_stats VALUES (5, 6, 2, 32, 1, 0, 'one', 'one', NULL, NULL);
INSERT INTO public.ducklake_file_column_stats VALUES (6, 6, 1, 33, 1, 0, '2', '2', NULL, NULL);
INSERT INTO public.ducklake_file_column_stats VALUES (6, 6, 2, 32, 1, 0, 'two', 'two', NULL, NULL);
INSERT INTO public.ducklake_file_column_stats VALUES (7, 8, 1, 44, 3, 0, '1', '3', NULL, NULL);
INSERT INTO public.ducklake_file_column_stats VALUES (7, 8, 2, 46, 3, 0, 'one', 'two', NULL, NULL);
INSERT INTO public.ducklake_file_column_stats VALUES (7, 8, 3, 46, 3, 0, '10', '30', NULL, NULL);
INSERT INTO public.ducklake_file_column_stats VALUES (9, 8, 1, 27, 1, 0, '2', '2', NULL, NULL);
INSERT INTO public.ducklake_file_column_stats VALUES (9, 8, 2, 26, 1, 0, 'due', 'due', NULL, NULL);
INSERT INTO public.ducklake_file_column_stats VALUES (9, 8, 3, 27, 1, 0, '40', '40', NULL, NULL);
INSERT INTO public.ducklake_file_partition_value VALUES (5, 6, 0, 'one');
INSERT INTO public.ducklake_file_partition_value VALUES (6, 6, 0, 'two');
INSERT INTO public.ducklake_metadata VALUES ('version', '1.0', NULL, NULL);
INSERT INTO public.ducklake_metadata VALUES ('created_by', 'Waybill', NULL, NULL);
INSERT INTO public.ducklake_metadata VALUES ('data_path', '/srv/fixture/data/', NULL, NULL);
INSERT INTO public.ducklake_metadata VALUES ('encrypted', 'false', NULL, NULL);
INSERT INTO public.ducklake_partition_column VALUES (7, 6, 0, 2, 'identity');
INSERT INTO public.ducklake_partition_info VALUES (7, 6, 6, NULL);
INSERT INTO public.ducklake_schema VALUES (0, '33150c52-24c8-4860-84c0-cab9cea8f692', 0, NULL, 'main', 'main/', true);
INSERT INTO public.ducklake_schema_versions VALUES (1, 1, 1);
INSERT INTO public.ducklake_schema_versions VALUES (2, 2, 2);
INSERT INTO public.ducklake_schema_versions VALUES (3, 3, 3);
INSERT INTO public.ducklake_schema_versions VALUES (4, 4, 4);
INSERT INTO public.ducklake_schema_versions VALUES (5, 5, 5);
INSERT INTO public.ducklake_schema_versions VALUES (6, 6, 6);
INSERT INTO public.ducklake_schema_versions VALUES (7, 7, 8);
INSERT INTO public.ducklake_snapshot VALUES (0, '2027-01-01 03:52:01.537501+00', 0, 1, 0);
INSERT INTO public.ducklake_snapshot VALUES (1, '2027-01-01 03:52:01.509855+00', 1, 2, 1);
INSERT INTO public.ducklake_snapshot VALUES (2, '2027-01-01 03:52:02.171856+00', 2, 3, 2);
INSERT INTO public.ducklake_snapshot VALUES (3, '2027-01-01 03:52:02.804916+00', 3, 4, 3);
INSERT INTO public.ducklake_snapshot VALUES (4, '2027-01-01 03:52:03.819979+00', 4, 5, 4);
INSERT INTO public.ducklake_snapshot VALUES (5, '2027-01-01 03:52:05.130283+00', 5, 6, 5);
INSERT INTO public.ducklake_snapshot VALUES (6, '2027-01-01 03:52:07.143068+00', 6, 8, 7);
INSERT INTO public.ducklake_snapshot VALUES (7, '2027-01-01 03:52:08.050195+00', 7, 9, 8);
INSERT INTO public.ducklake_snapshot VALUES (8, '2027-01-01 03:52:09.132653+00', 7, 9, 10);
INSERT INTO public.ducklake_snapshot_changes VALUES (0, 'created_schema:"main"', NULL, NULL, NULL);
INSERT INTO public.ducklake_snapshot_changes VALUES (1, 'created_table:"main"."orders",inserted_into_table:1', NULL, NULL, NULL);
INSERT INTO public.ducklake_snapshot_changes VALUES (2, 'created_table:"main"."events",inserted_into_table:2', NULL, NULL, NULL);
INSERT INTO public.ducklake_snapshot_changes VALUES (3, 'created_table:"main"."drops",inserted_into_table:3', NULL, NULL, NULL);
INSERT INTO public.ducklake_snapshot_changes VALUES (4, 'created_table:"main"."stock",inserted_into_table:4', NULL, NULL, NULL);
INSERT INTO public.ducklake_snapshot_changes VALUES (5, 'created_table:"main"."merged",inserted_into_table:5', NULL, NULL, NULL);
INSERT INTO public.ducklake_snapshot_changes VALUES (6, 'created_table:"main"."sales",inserted_into_table:6', NULL, NULL, NULL);
INSERT INTO public.ducklake_snapshot_changes VALUES (7, 'created_table:"main"."prices",inserted_into_table:8', NULL, NULL, NULL);
INSERT INTO public.ducklake_snapshot_changes VALUES (8, 'inserted_into_table:8,deleted_from_table:8', NULL, NULL, NULL);
INSERT INTO public.ducklake_table VALUES (1, '01a2cf60-406e-790c-9326-e7b7aeacb8a9', 1, NULL, 0, 'orders', 'orders/', true);
INSERT INTO public.ducklake_table VALUES (2, '01a2cf60-42f5-75c1-8ac7-29cb19b41b24', 2, NULL, 0, 'events', 'events/', true);
INSERT INTO public.ducklake_table VALUES (3, '01a2cf60-4574-7a27-8955-20cb4b2cfaa5', 3, NULL, 0, 'drops', 'drops/', true);
INSERT INTO public.ducklake_table VALUES (4, '01a2cf60-49a3-7945-bd70-d38fdcc3eb18', 4, NULL, 0, 'stock', 'stock/', true);
INSERT INTO public.ducklake_table VALUES (5, '01a2cf60-4ea3-7a3c-8fe6-a7ac9a66e15c', 5, NULL, 0, 'merged', 'merged/', true);
INSERT INTO public.ducklake_table VALUES (6, '01a2cf60-566e-7b8c-b77e-28f08f6450ba', 6, NULL, 0, 'sales', 'sales/', true);
INSERT INTO public.ducklake_table VALUES (8, '01a2cf60-59cb-7e4e-b11d-b60b3aaf9908', 7, NULL, 0, 'prices', 'prices/', true);
INSERT INTO public.ducklake_table_column_stats VALUES (1, 1, false, NULL, '1', '2', NULL);
INSERT INTO public.ducklake_table_column_stats VALUES (1, 2, false, NULL, 'one', 'two', NULL);
INSERT INTO public.ducklake_table_column_stats VALUES (2, 1, false, NULL, '1', '4', NULL);
INSERT INTO public.ducklake_table_column_stats VALUES (2, 2, false, NULL, 'old', 'undated', NULL);
INSERT INTO public.ducklake_table_column_stats VALUES (2, 3, true, NULL, '2025-03-01 08:00:00+00', '2025-03-11 11:00:00.25+00', NULL);
INSERT INTO public.ducklake_table_column_stats VALUES (2, 4, true, NULL, '1.50', '20.00', NULL);
INSERT INTO public.ducklake_table_column_stats VALUES (2, 5, true, false, '0.001', '1e+300', NULL);
INSERT INTO public.ducklake_table_column_stats VALUES (2, 6, true, NULL, '2025-03-01', '2025-03-11', NULL);
INSERT INTO public.ducklake_table_column_stats VALUES (2, 7, true, NULL, '2025-03-01 09:00:00', '2025-03-11 12:00:00.5', NULL);
INSERT INTO public.ducklake_table_column_stats VALUES (2, 8, true, NULL, '0', '1', NULL);
INSERT INTO public.ducklake_table_column_stats VALUES (2, 9, true, NULL, 'first', 'né à 東京', NULL);
INSERT INTO public.ducklake_table_column_stats VALUES (3, 1, false, NULL, '1', '3', NULL);
INSERT INTO public.ducklake_table_column_stats VALUES (3, 2, false, NULL, 'one', 'two', NULL);
INSERT INTO public.ducklake_table_column_stats VALUES (4, 1, false, NULL, '1', '3', NULL);
INSERT INTO public.ducklake_table_column_stats VALUES (4, 2, false, NULL, 'one', 'two', NULL);
INSERT INTO public.ducklake_table_column_stats VALUES (4, 3, false, NULL, '10', '30', NULL);
INSERT INTO public.ducklake_table_column_stats VALUES (5, 1, false, NULL, '1', '2', NULL);
INSERT INTO public.ducklake_table_column_stats VALUES (5, 2, false, NULL, 'one', 'two', NULL);
INSERT INTO public.ducklake_table_column_stats VALUES (6, 1, false, NULL, '1', '2', NULL);
INSERT INTO public.ducklake_table_column_stats VALUES (6, 2, false, NULL, 'one', 'two', NULL);
INSERT INTO public.ducklake_table_column_stats VALUES (8, 1, false, NULL, '1', '3', NULL);
INSERT INTO public.ducklake_table_column_stats VALUES (8, 2, false, NULL, 'due', 'two', NULL);
INSERT INTO public.ducklake_table_column_stats VALUES (8, 3, false, NULL, '10', '40', NULL);
INSERT INTO public.ducklake_table_stats VALUES (1, 2, 2, 348);
INSERT INTO public.ducklake_table_stats VALUES (2, 5, 5, 1439);
INSERT INTO public.ducklake_table_stats VALUES (3, 3, 3, 358);
INSERT INTO public.ducklake_table_stats VALUES (4, 3, 3, 495);
INSERT INTO public.ducklake_table_stats VALUES (5, 2, 2, 348);
INSERT INTO public.ducklake_table_stats VALUES (6, 2, 2, 664);
INSERT INTO public.ducklake_table_stats VALUES (8, 4, 4, 1139);
INSERT INTO public.ducklake_tag VALUES (0, 1, NULL, 'waybill.load.first', '{"format":1,"load_id":"first","status":"committed","target":"ducklake:postgresql://fixture_loader:***@127.0.0.1:54871/fixture","mode":"append","started":"2027-01-01T03:52:01.214969699Z","seconds":0.277,"rejects_file":null,"tables":[{"name":"orders","source":"/srv/fixture/in/orders.csv","created":true,"rows_read":2,"rows_loaded":2,"rows_rejected":0,"rows_skipped":0,"skipped":{},"columns":[{"name":"id","type":"BIGINT","source_type":"BIGINT","fidelity":"exact"},{"name":"v","type":"VARCHAR","source_type":"VARCHAR","fidelity":"exact"}],"statements":["CREATE TABLE \"main\".\"orders\" (\"id\" BIGINT, \"v\" VARCHAR)"],"decisions":["text separated by commas, with a header"],"notices":[]}]}');
INSERT INTO public.ducklake_tag VALUES (2, 2, NULL, 'waybill.state', '1 {"format":1,"cursors":{"5c3e3816":{"column":"changed","type":"TIMESTAMPTZ","value":"2025-03-11 11:00:00.25+00","floor":"2025-03-11 10:00:00.25+00","seen":"35b317b68388514b6002 1 323032352D30332D31312031303A33303A30302B3030\n5c5ce3e9fa743205e811 2 323032352D30332D31312031313A30303A30302E32352B3030\n64b69728bebeb516eeca 1 "}},"files":{}}');
INSERT INTO public.ducklake_tag VALUES (0, 2, NULL, 'waybill.load.01a2cf604207d473fdc63dd9', '{"format":1,"load_id":"01a2cf604207d473fdc63dd9","status":"committed","target":"ducklake:postgresql://fixture_loader:***@127.0.0.1:54871/fixture","mode":"append","started":"2027-01-01T03:52:01.810393729Z","seconds":0.335,"rejects_file":null,"tables":[{"name":"events","source":"/srv/fixture/in/events.csv","created":true,"rows_read":5,"rows_loaded":5,"rows_rejected":0,"rows_skipped":0,"skipped":{},"columns":[{"name":"id","type":"BIGINT","source_type":"BIGINT","fidelity":"exact"},{"name":"v","type":"VARCHAR","source_type":"VARCHAR","fidelity":"exact"},{"name":"changed","type":"TIMESTAMPTZ","source_type":"TIMESTAMPTZ","fidelity":"exact"},{"name":"amount","type":"DECIMAL(18,2)","source_type":"DECIMAL(18,2)","fidelity":"exact"},{"name":"ratio","type":"DOUBLE","source_type":"DOUBLE","fidelity":"exact"},{"name":"day","type":"DATE","source_type":"DATE","fidelity":"exact"},{"name":"local","type":"TIMESTAMP","source_type":"TIMESTAMP","fidelity":"exact"},{"name":"paid","type":"BOOLEAN","source_type":"BOOLEAN","fidelity":"exact"},{"name":"Note","type":"VARCHAR","source_type":"VARCHAR","fidelity":"exact"}],"statements":["CREATE TABLE \"main\".\"events\" (\"id\" BIGINT, \"v\" VARCHAR, \"changed\" TIMESTAMPTZ, \"amount\" DECIMAL(18,2), \"ratio\" DOUBLE, \"day\" DATE, \"local\" TIMESTAMP, \"paid\" BOOLEAN, \"Note\" VARCHAR)"],"decisions":["text separated by commas, with a header"],"notices":[]}]}');
INSERT INTO public.ducklake_tag VALUES (3, 3, NULL, 'waybill.state', '1 {"format":1,"cursors":{},"files":{"/srv/fixture/in/drop/1.csv":"11 2025-01-01T00:00:00Z","/srv/fixture/in/drop/2.csv":"11 2025-01-01T00:00:00Z","/srv/fixture/in/drop/more.zip":"119 2025-01-01T00:00:00Z"}}');
INSERT INTO public.ducklake_tag VALUES (0, 3, NULL, 'waybill.load.01a2cf60445fc6f27677920f', '{"format":1,"load_id":"01a2cf60445fc6f27677920f","status":"committed","target":"ducklake:postgresql://fixture_loader:***@127.0.0.1:54871/fixture","mode":"append","started":"2027-01-01T03:52:02.411606429Z","seconds":0.369,"rejects_file":null,"tables":[{"name":"drops","source":"/srv/fixture/in/drop","created":true,"rows_read":3,"rows_loaded":3,"rows_rejected":0,"rows_skipped":0,"skipped":{},"columns":[{"name":"id","type":"BIGINT","source_type":"BIGINT","fidelity":"exact"},{"name":"v","type":"VARCHAR","source_type":"VARCHAR","fidelity":"exact"}],"statements":["CREATE TABLE \"main\".\"drops\" (\"id\" BIGINT, \"v\" VARCHAR)"],"decisions":["read 3 files, matching columns by name","text separated by commas, with a header","3 of 3 files not loaded before"],"notices":[]}]}');
INSERT INTO public.ducklake_tag VALUES (4, 4, NULL, 'waybill.state', '1 {"format":1,"cursors":{"c162844c":{"column":"changed","type":"BIGINT","value":"30","floor":null,"seen":null}},"files":{}}');
INSERT INTO public.ducklake_tag VALUES (0, 4, NULL, 'waybill.load.01a2cf60489cc3e139f55bf6', '{"format":1,"load_id":"01a2cf60489cc3e139f55bf6","status":"committed","target":"ducklake:postgresql://fixture_loader:***@127.0.0.1:54871/fixture","mode":"merge","started":"2027-01-01T03:52:03.493829749Z","seconds":0.305,"rejects_file":null,"tables":[{"name":"stock","source":"table main.stock","created":true,"rows_read":3,"rows_loaded":3,"rows_rejected":0,"rows_skipped":0,"rows_inserted":3,"rows_updated":0,"rows_unchanged":0,"skipped":{},"columns":[{"name":"id","type":"BIGINT","source_type":"BIGINT","fidelity":"exact"},{"name":"v","type":"VARCHAR","source_type":"VARCHAR","fidelity":"exact"},{"name":"changed","type":"BIGINT","source_type":"BIGINT","fidelity":"exact"}],"statements":["CREATE TABLE \"main\".\"stock\" (\"id\" BIGINT, \"v\" VARCHAR, \"changed\" BIGINT)"],"decisions":[],"notices":[]}]}');
INSERT INTO public.ducklake_tag VALUES (0, 5, NULL, 'waybill.load.01a2cf604dc14f899263759b', '{"format":1,"load_id":"01a2cf604dc14f899263759b","status":"committed","target":"ducklake:postgresql://fixture_loader:***@127.0.0.1:54871/fixture","mode":"create","started":"2027-01-01T03:52:04.815115609Z","seconds":0.302,"rejects_file":null,"tables":[{"name":"merged","source":"/srv/fixture/in/orders.csv","created":true,"rows_read":2,"rows_loaded":2,"rows_rejected":0,"rows_skipped":0,"skipped":{},"columns":[{"name":"id","type":"BIGINT","source_type":"BIGINT","fidelity":"exact"},{"name":"v","type":"VARCHAR","source_type":"VARCHAR","fidelity":"exact"}],"statements":["CREATE TABLE \"main\".\"merged\" (\"id\" BIGINT, \"v\" VARCHAR)"],"decisions":["text separated by commas, with a header"],"notices":[]}]}');
INSERT INTO public.ducklake_tag VALUES (0, 6, NULL, 'waybill.load.01a2cf60556e97f6e89c645a', '{"format":1,"load_id":"01a2cf60556e97f6e89c645a","status":"committed","target":"ducklake:postgresql://fixture_loader:***@127.0.0.1:54871/fixture","mode":"create","started":"2027-01-01T03:52:06.774445049Z","seconds":0.354,"rejects_file":null,"tables":[{"name":"sales","source":"/srv/fixture/in/orders.csv","created":true,"rows_read":2,"rows_loaded":2,"rows_rejected":0,"rows_skipped":0,"skipped":{},"columns":[{"name":"id","type":"BIGINT","source_type":"BIGINT","fidelity":"exact"},{"name":"v","type":"VARCHAR","source_type":"VARCHAR","fidelity":"exact"}],"statements":["CREATE TABLE \"main\".\"sales\" (\"id\" BIGINT, \"v\" VARCHAR)","ALTER TABLE \"main\".\"sales\" SET PARTITIONED BY (v)"],"decisions":["text separated by commas, with a header"],"notices":[]}]}');
INSERT INTO public.ducklake_tag VALUES (0, 7, NULL, 'waybill.load.01a2cf60582e369398bce435', '{"format":1,"load_id":"01a2cf60582e369398bce435","status":"committed","target":"ducklake:postgresql://fixture_loader:***@127.0.0.1:54871/fixture","mode":"create","started":"2027-01-01T03:52:07.506132439Z","seconds":0.523,"rejects_file":null,"tables":[{"name":"prices","source":"/srv/fixture/in/stock.csv","created":true,"rows_read":3,"rows_loaded":3,"rows_rejected":0,"rows_skipped":0,"skipped":{},"columns":[{"name":"id","type":"BIGINT","source_type":"BIGINT","fidelity":"exact"},{"name":"v","type":"VARCHAR","source_type":"VARCHAR","fidelity":"exact"},{"name":"changed","type":"BIGINT","source_type":"BIGINT","fidelity":"exact"}],"statements":["CREATE TABLE \"main\".\"prices\" (\"id\" BIGINT, \"v\" VARCHAR, \"changed\" BIGINT)"],"decisions":["text separated by commas, with a header"],"notices":[]}]}');
INSERT INTO public.ducklake_tag VALUES (0, 8, NULL, 'waybill.load.01a2cf605c25d5db15301c04', '{"format":1,"load_id":"01a2cf605c25d5db15301c04","status":"committed","target":"ducklake:postgresql://fixture_loader:***@127.0.0.1:54871/fixture","mode":"merge","started":"2027-01-01T03:52:08.516273859Z","seconds":0.593,"rejects_file":null,"tables":[{"name":"prices","source":"the query","created":false,"rows_read":1,"rows_loaded":1,"rows_rejected":0,"rows_skipped":0,"rows_inserted":0,"rows_updated":1,"rows_unchanged":0,"skipped":{},"columns":[{"name":"id","type":"BIGINT","source_type":"INTEGER","fidelity":"widening"},{"name":"v","type":"VARCHAR","source_type":"VARCHAR","fidelity":"exact"},{"name":"changed","type":"BIGINT","source_type":"INTEGER","fidelity":"widening"}],"statements":[],"decisions":[],"notices":[]}]}');
ALTER TABLE ONLY public.ducklake_data_file
    ADD CONSTRAINT ducklake_data_file_pkey PRIMARY KEY (data_file_id);
ALTER TABLE ONLY public.ducklake_delete_file
    ADD CONSTRAINT ducklake_delete_file_pkey PRIMARY KEY (delete_file_id);
ALTER TABLE ONLY public.ducklake_schema
    ADD CONSTRAINT ducklake_schema_pkey PRIMARY KEY (schema_id);
ALTER TABLE ONLY public.ducklake_snapshot_changes
    ADD CONSTRAINT ducklake_snapshot_changes_pkey PRIMARY KEY (snapshot_id);
ALTER TABLE ONLY public.ducklake_snapshot
    ADD CONSTRAINT ducklake_snapshot_pkey PRIMARY KEY (snapshot_id);
