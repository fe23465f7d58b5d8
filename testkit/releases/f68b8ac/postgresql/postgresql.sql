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
CREATE SCHEMA _waybill;
ALTER SCHEMA _waybill OWNER TO fixture_loader;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE _waybill.loads (
    load_id text NOT NULL,
    committed_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    loaded_by text DEFAULT CURRENT_USER NOT NULL,
    waybill text NOT NULL
);
ALTER TABLE _waybill.loads OWNER TO fixture_loader;
CREATE TABLE _waybill.states (
    schema_name text NOT NULL,
    table_name text NOT NULL,
    version bigint NOT NULL,
    state text NOT NULL
);
ALTER TABLE _waybill.states OWNER TO fixture_loader;
CREATE TABLE public._waybill_stage_kept_865dc1dc2dc00b16 (
    id bigint,
    v text,
    place jsonb
);
ALTER TABLE public._waybill_stage_kept_865dc1dc2dc00b16 OWNER TO fixture_loader;
CREATE TABLE public._waybill_stage_kept_865dc1dc2dc00b16_parts (
    part integer NOT NULL,
    note text NOT NULL
);
ALTER TABLE public._waybill_stage_kept_865dc1dc2dc00b16_parts OWNER TO fixture_loader;
CREATE TABLE public._waybill_stage_kept_8689be965baa946d (
    id bigint,
    v text,
    place jsonb
);
ALTER TABLE public._waybill_stage_kept_8689be965baa946d OWNER TO fixture_loader;
CREATE TABLE public._waybill_stage_kept_8689be965baa946d_parts (
    part integer NOT NULL,
    note text NOT NULL
);
ALTER TABLE public._waybill_stage_kept_8689be965baa946d_parts OWNER TO fixture_loader;
CREATE TABLE public._waybill_stage_kept_a47dbacb6150cfb5 (
    id bigint,
    v text,
    extra numeric
);
ALTER TABLE public._waybill_stage_kept_a47dbacb6150cfb5 OWNER TO fixture_loader;
CREATE TABLE public._waybill_stage_kept_a47dbacb6150cfb5_parts (
    part integer NOT NULL,
    note text NOT NULL
);
ALTER TABLE public._waybill_stage_kept_a47dbacb6150cfb5_parts OWNER TO fixture_loader;
CREATE TABLE public._waybill_stage_kept_bf96855ce0abcbfe (
    id bigint,
    v text,
    day date,
    amount numeric
);
ALTER TABLE public._waybill_stage_kept_bf96855ce0abcbfe OWNER TO fixture_loader;
CREATE TABLE public._waybill_stage_kept_bf96855ce0abcbfe_parts (
    part integer NOT NULL,
    note text NOT NULL
);
ALTER TABLE public._waybill_stage_kept_bf96855ce0abcbfe_parts OWNER TO fixture_loader;
CREATE TABLE public.drops (
    id bigint,
    v text
);
ALTER TABLE public.drops OWNER TO fixture_loader;
CREATE TABLE public.events (
    id bigint,
    v text,
    changed timestamp with time zone,
    amount numeric,
    ratio double precision,
    day date,
    local timestamp without time zone,
    paid boolean,
    "Note" text
);
ALTER TABLE public.events OWNER TO fixture_loader;
CREATE TABLE public.merged (
    id bigint,
    v text
);
ALTER TABLE public.merged OWNER TO fixture_loader;
CREATE TABLE public.orders (
    id bigint,
    v text
);
ALTER TABLE public.orders OWNER TO fixture_loader;
CREATE TABLE public.stock (
    id bigint,
    v text,
    changed bigint
);
ALTER TABLE public.stock OWNER TO fixture_loader;
INSERT INTO _waybill.loads VALUES ('first', '2027-01-01 03:51:34.146875+00', 'fixture_loader', '{"format":1,"load_id":"first","status":"committed","target":"postgresql://fixture_loader:***@127.0.0.1:54871/fixture","mode":"append","started":"2027-01-01T03:51:33.913246389Z","seconds":0.222,"rejects_file":null,"tables":[{"name":"orders","source":"/srv/fixture/in/orders.csv","created":true,"rows_read":2,"rows_loaded":2,"rows_rejected":0,"rows_skipped":0,"skipped":{},"columns":[{"name":"id","type":"bigint","source_type":"BIGINT","fidelity":"exact"},{"name":"v","type":"text","source_type":"VARCHAR","fidelity":"exact"}],"statements":["CREATE TABLE \"public\".\"orders\" (\"id\" bigint, \"v\" text)"],"decisions":["text separated by commas, with a header"],"notices":[]}]}');
INSERT INTO _waybill.loads VALUES ('01a2cf5fd70589dfe3d364a0', '2027-01-01 03:51:34.724293+00', 'fixture_loader', '{"format":1,"load_id":"01a2cf5fd70589dfe3d364a0","status":"committed","target":"postgresql://fixture_loader:***@127.0.0.1:54871/fixture","mode":"append","started":"2027-01-01T03:51:34.417829659Z","seconds":0.293,"rejects_file":null,"tables":[{"name":"events","source":"/srv/fixture/in/events.csv","created":true,"rows_read":5,"rows_loaded":5,"rows_rejected":0,"rows_skipped":0,"skipped":{},"columns":[{"name":"id","type":"bigint","source_type":"BIGINT","fidelity":"exact"},{"name":"v","type":"text","source_type":"VARCHAR","fidelity":"exact"},{"name":"changed","type":"timestamptz","source_type":"TIMESTAMPTZ","fidelity":"exact"},{"name":"amount","type":"numeric","source_type":"DECIMAL(18,2)","fidelity":"widening"},{"name":"ratio","type":"double precision","source_type":"DOUBLE","fidelity":"exact"},{"name":"day","type":"date","source_type":"DATE","fidelity":"exact"},{"name":"local","type":"timestamp","source_type":"TIMESTAMP","fidelity":"exact"},{"name":"paid","type":"boolean","source_type":"BOOLEAN","fidelity":"exact"},{"name":"Note","type":"text","source_type":"VARCHAR","fidelity":"exact"}],"statements":["CREATE TABLE \"public\".\"events\" (\"id\" bigint, \"v\" text, \"changed\" timestamptz, \"amount\" numeric, \"ratio\" double precision, \"day\" date, \"local\" timestamp, \"paid\" boolean, \"Note\" text)"],"decisions":["text separated by commas, with a header"],"notices":[]}]}');
INSERT INTO _waybill.loads VALUES ('01a2cf5fd908b853a45d9c5d', '2027-01-01 03:51:35.302101+00', 'fixture_loader', '{"format":1,"load_id":"01a2cf5fd908b853a45d9c5d","status":"committed","target":"postgresql://fixture_loader:***@127.0.0.1:54871/fixture","mode":"append","started":"2027-01-01T03:51:34.935777029Z","seconds":0.333,"rejects_file":null,"tables":[{"name":"drops","source":"/srv/fixture/in/drop","created":true,"rows_read":3,"rows_loaded":3,"rows_rejected":0,"rows_skipped":0,"skipped":{},"columns":[{"name":"id","type":"bigint","source_type":"BIGINT","fidelity":"exact"},{"name":"v","type":"text","source_type":"VARCHAR","fidelity":"exact"}],"statements":["CREATE TABLE \"public\".\"drops\" (\"id\" bigint, \"v\" text)"],"decisions":["read 3 files, matching columns by name","text separated by commas, with a header","3 of 3 files not loaded before"],"notices":[]}]}');
INSERT INTO _waybill.loads VALUES ('01a2cf5fdf18c01d8d4077d3', '2027-01-01 03:51:37.067506+00', 'fixture_loader', '{"format":1,"load_id":"01a2cf5fdf18c01d8d4077d3","status":"committed","target":"postgresql://fixture_loader:***@127.0.0.1:54871/fixture","mode":"merge","started":"2027-01-01T03:51:36.488347129Z","seconds":0.551,"rejects_file":null,"tables":[{"name":"stock","source":"table main.stock","created":true,"rows_read":3,"rows_loaded":3,"rows_rejected":0,"rows_skipped":0,"rows_inserted":3,"rows_updated":0,"rows_unchanged":0,"skipped":{},"columns":[{"name":"id","type":"bigint","source_type":"BIGINT","fidelity":"exact"},{"name":"v","type":"text","source_type":"VARCHAR","fidelity":"exact"},{"name":"changed","type":"bigint","source_type":"BIGINT","fidelity":"exact"}],"statements":["CREATE TABLE \"public\".\"stock\" (\"id\" bigint, \"v\" text, \"changed\" bigint)"],"decisions":[],"notices":[]}]}');
INSERT INTO _waybill.loads VALUES ('01a2cf5fe4d2fb7c0cb6f446', '2027-01-01 03:51:38.175951+00', 'fixture_loader', '{"format":1,"load_id":"01a2cf5fe4d2fb7c0cb6f446","status":"committed","target":"postgresql://fixture_loader:***@127.0.0.1:54871/fixture","mode":"create","started":"2027-01-01T03:51:37.946384949Z","seconds":0.223,"rejects_file":null,"tables":[{"name":"merged","source":"/srv/fixture/in/orders.csv","created":true,"rows_read":2,"rows_loaded":2,"rows_rejected":0,"rows_skipped":0,"skipped":{},"columns":[{"name":"id","type":"bigint","source_type":"BIGINT","fidelity":"exact"},{"name":"v","type":"text","source_type":"VARCHAR","fidelity":"exact"}],"statements":["CREATE TABLE \"public\".\"merged\" (\"id\" bigint, \"v\" text)"],"decisions":["text separated by commas, with a header"],"notices":[]}]}');
INSERT INTO _waybill.states VALUES ('public', 'events', 1, '{"format":1,"cursors":{"5c3e3816":{"column":"changed","type":"TIMESTAMPTZ","value":"2025-03-11 11:00:00.25+00","floor":"2025-03-11 10:00:00.25+00","seen":"35b317b68388514b6002 1 323032352D30332D31312031303A33303A30302B3030\n5c5ce3e9fa743205e811 2 323032352D30332D31312031313A30303A30302E32352B3030\n64b69728bebeb516eeca 1 "}},"files":{}}');
INSERT INTO _waybill.states VALUES ('public', 'drops', 1, '{"format":1,"cursors":{},"files":{"/srv/fixture/in/drop/1.csv":"11 2025-01-01T00:00:00Z","/srv/fixture/in/drop/2.csv":"11 2025-01-01T00:00:00Z","/srv/fixture/in/drop/more.zip":"119 2025-01-01T00:00:00Z"}}');
INSERT INTO _waybill.states VALUES ('public', 'stock', 1, '{"format":1,"cursors":{"c162844c":{"column":"changed","type":"BIGINT","value":"30","floor":null,"seen":null}},"files":{}}');
INSERT INTO public._waybill_stage_kept_865dc1dc2dc00b16_parts VALUES (-1, '{"format":1,"content":{"options":{"--at":"37a6259c-c0c1-3ae2-99a7-866489dff0bd","--by-position":"68934a3e-9455-3a72-8202-37eb05902327","--check":"d7517139-8898-3e93-b198-0363e24189ce","--evolve":"68934a3e-9455-3a72-8202-37eb05902327","--keep-keys":"68934a3e-9455-3a72-8202-37eb05902327","--key, --cursor or --load-id":"e9daed72-7908-3d9c-ba7a-84fa35c7e06c","--mode":"375ffb66-8aa9-3f1c-bfca-e55e9734a752","--new-files":"68934a3e-9455-3a72-8202-37eb05902327","--query":"37a6259c-c0c1-3ae2-99a7-866489dff0bd","--rejects":"68934a3e-9455-3a72-8202-37eb05902327","--select":"37a6259c-c0c1-3ae2-99a7-866489dff0bd","--skip-extra-columns":"68934a3e-9455-3a72-8202-37eb05902327","--time-zone":"21c2e595-31c8-3101-96d3-4a3c30ac81d5","--type":"99914b93-2bd3-3a50-b983-c5e7c90ae93b","--verify":"68934a3e-9455-3a72-8202-37eb05902327","--where":"8db3b608-3eb3-3530-9f9e-57526546c83f","the options for text files":"c3a00e4e-894a-3afa-a71b-20006d358b3d","the options for written files":"200c8c65-60fb-392c-8560-0324bc65675e","the sources":"a787c42b-d8c4-3270-8660-f7fcd8c7972e"},"files":{"/srv/fixture/in/tables/b.jsonl":"56 2025-01-01T00:00:00Z"},"plan":"84f269bf-0c2b-3111-a0e4-882d4af32e57","evidence":"SAMPLE","widened":[],"keysRepeat":false}}');
INSERT INTO public._waybill_stage_kept_8689be965baa946d VALUES (1, 'one', '{"tags": ["a"], "town": "Oslo"}');
INSERT INTO public._waybill_stage_kept_8689be965baa946d_parts VALUES (-1, '{"format":1,"content":{"options":{"--at":"37a6259c-c0c1-3ae2-99a7-866489dff0bd","--by-position":"68934a3e-9455-3a72-8202-37eb05902327","--check":"d7517139-8898-3e93-b198-0363e24189ce","--evolve":"68934a3e-9455-3a72-8202-37eb05902327","--keep-keys":"68934a3e-9455-3a72-8202-37eb05902327","--key, --cursor or --load-id":"e9daed72-7908-3d9c-ba7a-84fa35c7e06c","--mode":"375ffb66-8aa9-3f1c-bfca-e55e9734a752","--new-files":"68934a3e-9455-3a72-8202-37eb05902327","--query":"37a6259c-c0c1-3ae2-99a7-866489dff0bd","--rejects":"68934a3e-9455-3a72-8202-37eb05902327","--select":"37a6259c-c0c1-3ae2-99a7-866489dff0bd","--skip-extra-columns":"68934a3e-9455-3a72-8202-37eb05902327","--time-zone":"21c2e595-31c8-3101-96d3-4a3c30ac81d5","--type":"99914b93-2bd3-3a50-b983-c5e7c90ae93b","--verify":"68934a3e-9455-3a72-8202-37eb05902327","--where":"8db3b608-3eb3-3530-9f9e-57526546c83f","the options for text files":"c3a00e4e-894a-3afa-a71b-20006d358b3d","the options for written files":"200c8c65-60fb-392c-8560-0324bc65675e","the sources":"a787c42b-d8c4-3270-8660-f7fcd8c7972e"},"files":{"/srv/fixture/in/tables/a.jsonl":"56 2025-01-01T00:00:00Z"},"plan":"84f269bf-0c2b-3111-a0e4-882d4af32e57","evidence":"SAMPLE","widened":[],"keysRepeat":false}}');
INSERT INTO public._waybill_stage_kept_8689be965baa946d_parts VALUES (0, '{"format":1,"content":{"rows":1,"skipped":{},"rejections":[],"notices":[],"checksums":[],"cursor":"{\"format\":1,\"cursors\":{\"\":{\"column\":\"id\",\"type\":\"BIGINT\",\"value\":\"1\",\"floor\":\"1\",\"seen\":\"4c6e173927adf6e63814 1 31\"}},\"files\":{}}"}}');
INSERT INTO public._waybill_stage_kept_a47dbacb6150cfb5 VALUES (2, 'new', NULL);
INSERT INTO public._waybill_stage_kept_a47dbacb6150cfb5_parts VALUES (-1, '{"format":1,"content":{"options":{"--at":"37a6259c-c0c1-3ae2-99a7-866489dff0bd","--by-position":"68934a3e-9455-3a72-8202-37eb05902327","--check":"d7517139-8898-3e93-b198-0363e24189ce","--evolve":"b326b506-2b2f-3e69-8468-10717534cb09","--keep-keys":"68934a3e-9455-3a72-8202-37eb05902327","--key, --cursor or --load-id":"c672cab2-e663-3b23-a2f1-9b8e96d129fe","--mode":"97c51054-c5ed-36d2-b886-41ac57ff6347","--new-files":"68934a3e-9455-3a72-8202-37eb05902327","--query":"37a6259c-c0c1-3ae2-99a7-866489dff0bd","--rejects":"68934a3e-9455-3a72-8202-37eb05902327","--select":"88e70c75-35a9-3f49-a3f0-ceb7bee016d2","--skip-extra-columns":"68934a3e-9455-3a72-8202-37eb05902327","--time-zone":"39d5ff15-4d80-3228-a06b-77907aeb6ab7","--type":"2c44fc40-c19f-3489-885d-984a940191ca","--verify":"68934a3e-9455-3a72-8202-37eb05902327","--where":"8db3b608-3eb3-3530-9f9e-57526546c83f","the options for text files":"8ffbcee9-1327-3fb9-9ab2-18dfb7544046","the options for written files":"200c8c65-60fb-392c-8560-0324bc65675e","the sources":"4f743bfb-e4ab-34ed-aea5-c4f72a7e1f76"},"files":{"/srv/fixture/in/changes/1.csv":"20 2025-01-01T00:00:00Z","/srv/fixture/in/changes/2.csv":"19 2025-01-01T00:00:00Z"},"plan":"b12b060e-ace7-3a00-a04b-952ac0914621","evidence":"SAMPLE","widened":[],"keysRepeat":false}}');
INSERT INTO public._waybill_stage_kept_a47dbacb6150cfb5_parts VALUES (0, '{"format":1,"content":{"rows":1,"skipped":{},"rejections":[],"notices":[],"checksums":[],"cursor":null}}');
INSERT INTO public._waybill_stage_kept_bf96855ce0abcbfe VALUES (1, 'one', '2025-03-25', 1.50);
INSERT INTO public._waybill_stage_kept_bf96855ce0abcbfe VALUES (2, 'two', '2025-04-01', 2.25);
INSERT INTO public._waybill_stage_kept_bf96855ce0abcbfe VALUES (3, 'tri', '2025-03-26', 3.00);
INSERT INTO public._waybill_stage_kept_bf96855ce0abcbfe_parts VALUES (-1, '{"format":1,"content":{"options":{"--at":"37a6259c-c0c1-3ae2-99a7-866489dff0bd","--by-position":"68934a3e-9455-3a72-8202-37eb05902327","--check":"1d78fd09-d0d2-3627-bd74-e9db751eba7d","--evolve":"68934a3e-9455-3a72-8202-37eb05902327","--keep-keys":"68934a3e-9455-3a72-8202-37eb05902327","--key, --cursor or --load-id":"4eb6239e-ff11-3b90-8811-e949d632ff6f","--mode":"294ce20c-defa-39be-bbe0-735cb62e715d","--new-files":"68934a3e-9455-3a72-8202-37eb05902327","--query":"37a6259c-c0c1-3ae2-99a7-866489dff0bd","--rejects":"b326b506-2b2f-3e69-8468-10717534cb09","--select":"37a6259c-c0c1-3ae2-99a7-866489dff0bd","--skip-extra-columns":"68934a3e-9455-3a72-8202-37eb05902327","--time-zone":"21c2e595-31c8-3101-96d3-4a3c30ac81d5","--type":"99914b93-2bd3-3a50-b983-c5e7c90ae93b","--verify":"b326b506-2b2f-3e69-8468-10717534cb09","--where":"8db3b608-3eb3-3530-9f9e-57526546c83f","the options for text files":"c3a00e4e-894a-3afa-a71b-20006d358b3d","the options for written files":"200c8c65-60fb-392c-8560-0324bc65675e","the sources":"4bc3b866-84e8-3a3f-82d2-515ab73e5015"},"files":{"/srv/fixture/in/parts/1.csv":"61 2025-01-01T00:00:00Z","/srv/fixture/in/parts/2.csv":"58 2025-01-01T00:00:00Z","/srv/fixture/in/parts/3.csv":"38 2025-01-01T00:00:00Z"},"plan":"f58a3911-ef82-35fa-91da-1fc7216bcf4c","evidence":"SAMPLE","widened":[],"keysRepeat":false}}');
INSERT INTO public._waybill_stage_kept_bf96855ce0abcbfe_parts VALUES (0, '{"format":1,"content":{"rows":2,"skipped":{"blank line":1},"rejections":[],"notices":[],"checksums":[2,5980273412341574916,3389391691496968593,5489045433649586560,8091659687873076246,-4285940029006496440],"cursor":null}}');
INSERT INTO public._waybill_stage_kept_bf96855ce0abcbfe_parts VALUES (1, '{"format":1,"content":{"rows":1,"skipped":{},"rejections":[{"code":"MALFORMED_INPUT","place":{"source":"/srv/fixture/in/parts/2.csv","unit":"line","number":3},"column":null,"reason":"the row has 5 fields instead of 4: \"9;too;long;for;this\"; quote values that hold the delimiter, or set the row aside with --rejects","rawText":"9;too;long;for;this"}],"notices":[],"checksums":[1,8750857120438217214,4065901894239259491,2420939611170267865,19738496622346907,4243758326743403746],"cursor":null}}');
INSERT INTO public.drops VALUES (1, 'one');
INSERT INTO public.drops VALUES (2, 'two');
INSERT INTO public.drops VALUES (3, 'tri');
INSERT INTO public.events VALUES (1, 'old', '2025-03-01 08:00:00+00', 1.50, 0.001, '2025-03-01', '2025-03-01 09:00:00', true, 'first');
INSERT INTO public.events VALUES (2, 'recent', '2025-03-11 10:30:00+00', 20.00, 2.5, '2025-03-11', '2025-03-11 00:00:00', false, 'né à 東京');
INSERT INTO public.events VALUES (3, 'twin', '2025-03-11 11:00:00.25+00', 3.25, 1e+300, '2025-03-11', '2025-03-11 12:00:00.5', true, NULL);
INSERT INTO public.events VALUES (3, 'twin', '2025-03-11 11:00:00.25+00', 3.25, 1e+300, '2025-03-11', '2025-03-11 12:00:00.5', true, NULL);
INSERT INTO public.events VALUES (4, 'undated', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.merged VALUES (1, 'one');
INSERT INTO public.merged VALUES (2, 'two');
INSERT INTO public.orders VALUES (1, 'one');
INSERT INTO public.orders VALUES (2, 'two');
INSERT INTO public.stock VALUES (1, 'one', 10);
INSERT INTO public.stock VALUES (2, 'two', 20);
INSERT INTO public.stock VALUES (3, 'tri', 30);
ALTER TABLE ONLY _waybill.loads
    ADD CONSTRAINT loads_pkey PRIMARY KEY (load_id);
ALTER TABLE ONLY _waybill.states
    ADD CONSTRAINT states_pkey PRIMARY KEY (schema_name, table_name);
ALTER TABLE ONLY public._waybill_stage_kept_865dc1dc2dc00b16_parts
    ADD CONSTRAINT _waybill_stage_kept_865dc1dc2dc00b16_parts_pkey PRIMARY KEY (part);
ALTER TABLE ONLY public._waybill_stage_kept_8689be965baa946d_parts
    ADD CONSTRAINT _waybill_stage_kept_8689be965baa946d_parts_pkey PRIMARY KEY (part);
ALTER TABLE ONLY public._waybill_stage_kept_a47dbacb6150cfb5_parts
    ADD CONSTRAINT _waybill_stage_kept_a47dbacb6150cfb5_parts_pkey PRIMARY KEY (part);
ALTER TABLE ONLY public._waybill_stage_kept_bf96855ce0abcbfe_parts
    ADD CONSTRAINT _waybill_stage_kept_bf96855ce0abcbfe_parts_pkey PRIMARY KEY (part);
ALTER TABLE _waybill.loads ENABLE ROW LEVEL SECURITY;
CREATE POLICY may_load ON _waybill.states USING (COALESCE(( SELECT COALESCE(has_any_column_privilege(c.oid, 'INSERT'::text), has_schema_privilege(n.oid, 'CREATE'::text)) AS "coalesce"
   FROM (pg_namespace n
     LEFT JOIN pg_class c ON (((c.relnamespace = n.oid) AND (c.relname = (states.table_name)::name))))
  WHERE (n.nspname = (states.schema_name)::name)), has_database_privilege((current_database())::text, 'CREATE'::text)));
CREATE POLICY own_role ON _waybill.loads USING ((loaded_by IN ( SELECT (pg_roles.rolname)::text AS rolname
   FROM pg_roles
  WHERE pg_has_role(pg_roles.oid, 'USAGE'::text))));
ALTER TABLE _waybill.states ENABLE ROW LEVEL SECURITY;
ALTER TABLE public._waybill_stage_kept_865dc1dc2dc00b16_parts ENABLE ROW LEVEL SECURITY;
ALTER TABLE public._waybill_stage_kept_8689be965baa946d_parts ENABLE ROW LEVEL SECURITY;
ALTER TABLE public._waybill_stage_kept_a47dbacb6150cfb5 ENABLE ROW LEVEL SECURITY;
ALTER TABLE public._waybill_stage_kept_a47dbacb6150cfb5_parts ENABLE ROW LEVEL SECURITY;
ALTER TABLE public._waybill_stage_kept_bf96855ce0abcbfe_parts ENABLE ROW LEVEL SECURITY;
GRANT USAGE ON SCHEMA _waybill TO PUBLIC;
GRANT SELECT,INSERT ON TABLE _waybill.loads TO PUBLIC;
GRANT SELECT,INSERT,UPDATE ON TABLE _waybill.states TO PUBLIC;
