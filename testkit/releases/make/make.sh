#!/bin/bash
# make.sh CHECKOUT OUTPUT [FIXTURE...]: has a built release make fixtures. See ../README.md.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
checkout=$(realpath "$1")
output=$(realpath -m "$2")
shift 2
export root=/srv/fixture in=/srv/fixture/in waybill=$checkout/cli/target/dist/dist/bin/waybill
lib=$checkout/cli/target/dist/dist/lib
scratch=$(mktemp -d)
mkdir "$root"
trap 'rm -rf "$root" "$scratch"' EXIT

# The release's jars, then the stand-ins of its tests and what those need.
helper() {
  local path=$lib/*:$scratch:$checkout/connectors/motherduck/src/test/resources
  path+=:$(cat "${TEST_CLASSPATH:-$checkout/connectors/iceberg/target/test.classpath}")
  if [ ! -f "$scratch/OnCluster.class" ]; then
    javac -nowarn -proc:none -cp "$path" -d "$scratch" "$here"/*.java \
      "$checkout"/connectors/motherduck/src/test/java/dev/waybill/motherduck/StandIn*.java \
      -sourcepath "$checkout/connectors/iceberg/src/test/java"
  fi
  java=(java "@$lib/java.options" -XX:TieredStopAtLevel=1 -cp "$path")
}
with_store() { helper && "${java[@]}" dev.waybill.iceberg.WithStore "$root" "$@"; }
with_stand_in() { helper && "${java[@]}" dev.waybill.motherduck.WithStandIn "$root/shop.duckdb" "$@"; }
waybill() { "$waybill" "$@"; }
load() { "${command:-waybill}" load "$@" --to "$target" --jobs 1 ${data:+--data-path "$data"}; }
exits() {
  local status=0
  "${@:2}" || status=$?
  [ "$status" = "$1" ] || { echo "status $status, not $1: ${*:2}" >&2 && exit 1; }
}

finished_loads() {
  load $in/orders.csv --table orders --mode append --load-id first
  load $in/events.csv --table events --mode append --cursor changed --lookback 1h
  load $in/drop --table drops --mode append --new-files
  waybill load $in/stock.csv --to $in/source.duckdb --table stock
  load $in/source.duckdb --from-table stock --table stock --mode "${1:-merge}" --key id --cursor changed
}

unfinished_loads() {
  local stop="CASE WHEN v = 'bad' THEN error('a bad row') ELSE true END"
  exits 3 load $in/parts --table fresh --resume --where "$stop" \
    --rejects $root/rejects.jsonl --verify values --check 'count(*) = 4'
  load $in/orders.csv --table merged
  exits 3 load $in/changes --table merged --resume --where "$stop" --mode merge --key id \
    --evolve --load-id second --select 'id, v, extra' --type 'extra=DECIMAL(9,2)' \
    --null NA --delimiter , --encoding utf-8 --time-zone Europe/Oslo
  exits 3 load $in/tables --table '{file}' --resume --where "$stop" --mode append --cursor id
  rm -f $root/rejects.jsonl
}

lake_loads() {
  finished_loads
  unfinished_loads
  load $in/orders.csv --table sales --partition-by v
  load $in/stock.csv --table prices
  load --query "SELECT 2 AS id, 'due' AS v, 40 AS changed" --table prices --mode merge --key id
  exits 3 load $in/parts --table sales --resume --mode append --select 'id, v' \
    --where "CASE WHEN v = 'bad' THEN error('a bad row') ELSE true END" --rejects $root/rejects.jsonl
  rm -f $root/rejects.jsonl
}

# Each fixture on a server has a new database "fixture", which the user "fixture_loader" owns.
postgres=postgresql://fixture_loader:secret@127.0.0.1:${PGPORT:-5432}/fixture
new_postgresql() {
  psql -q -c 'DROP DATABASE IF EXISTS fixture' -c 'DROP ROLE IF EXISTS fixture_loader' \
    -c "CREATE USER fixture_loader PASSWORD 'secret'" -c 'CREATE DATABASE fixture OWNER fixture_loader'
}
dump_postgresql() { pg_dump --inserts fixture | grep -v '^\\\|^--\|^$' >$root/postgresql.sql; }
new_mariadb() {
  mariadb -u root -h 127.0.0.1 -e 'DROP DATABASE IF EXISTS fixture; CREATE DATABASE fixture CHARACTER SET utf8mb4'
}
dump_mariadb() { mariadb-dump -u root -h 127.0.0.1 --skip-comments fixture | grep -v 'sandbox mode\|^$' >$root/mariadb.sql; }

make_duckdb() { target=$root/shop.duckdb && finished_loads && unfinished_loads; }
make_motherduck() { command=with_stand_in target=standin:shop && finished_loads && unfinished_loads; }
# Every table but the last is kept: of each file format, of a database with many types, and of a server.
make_duckdb-sources() {
  target=$root/shop.duckdb
  exits 3 load $in/formats --table '{file}' --resume --rejects $root/rejects.jsonl --max-rejects 0
  rm -f $root/rejects.jsonl
  waybill load --query "$(cat $in/types.sql)" --to $root/source.duckdb --table typed
  waybill load $in/changes/2.csv --to $root/source.duckdb --table unread
  exits 3 load $root/source.duckdb --resume --keep-keys \
    --where "CASE WHEN v = 'bad' THEN error('a bad row') ELSE true END"
  new_postgresql
  psql -q $postgres -f $in/served.sql
  load $postgres --from-table served --keep-keys --where 'id = 0'
  exits 2 load $postgres --resume --mode append --where "1 / (strpos(v, 'bad') - 1) < 0"
}
make_sqlite() { target=sqlite:$root/shop.sqlite && finished_loads; }
make_postgresql() {
  new_postgresql
  target=$postgres
  finished_loads
  unfinished_loads
  dump_postgresql
}
make_mariadb() {
  new_mariadb
  target=mariadb://root@127.0.0.1:${MYSQL_TCP_PORT:-3306}/fixture
  finished_loads
  dump_mariadb
}
make_ducklake-duckdb() { target=ducklake:$root/lake.duckdb data=$root/data && lake_loads; }
make_ducklake-sqlite() { target=ducklake:sqlite:$root/lake.sqlite data=$root/data && lake_loads; }
make_ducklake-postgresql() {
  new_postgresql
  target=ducklake:$postgres data=$root/data
  lake_loads
  dump_postgresql
}
# DUCKDB is a duckdb command with the extension. Its flush makes the first table's deletes overlap.
make_ducklake-deletes() {
  target=ducklake:$root/lake.duckdb data=$root/data
  extension() { "$DUCKDB" -bail -c "ATTACH '$target' AS lake; USE lake; $1"; }
  rows() { load --query "SELECT range AS id, $1 AS v FROM range($2)" --table $table "${@:3}"; }
  for table in overlapping chained; do
    rows 0 100
    rows 1 20 --mode merge --key id
    extension "DELETE FROM $table WHERE id = 50"
    rows 1 '20, 40' --mode merge --key id
    [ $table = chained ] || extension "CALL ducklake_flush_inlined_data('lake')"
  done
}
make_iceberg() {
  export -f waybill load finished_loads
  with_store '^NEVER' bash -ec 'target=$CATALOG; finished_loads append'
}

# Killed when table a has its new rows, and table b is about to get them.
make_journal() {
  target=$root/lake/
  load $in/orders.csv --table a
  load $in/orders.csv --table b
  exits 137 strace -f -o /dev/null -P $root/lake/b -e inject=/^rename:signal=KILL \
    "$waybill" load $in/tables --select 'id, v' --to $target --table '{file}' --mode replace
}

make_footer() {
  sqlite3 $in/source.sqlite "CREATE TABLE sales (id INTEGER NOT NULL, v TEXT, region TEXT);
    INSERT INTO sales VALUES (1, 'one', '7'), (2, 'two', '8')"
  target=$root/lake/
  load sqlite:$in/source.sqlite --from-table sales --partition-by region
}

make_published() {
  target=$root/reports.duckdb
  for run in 1 2; do
    load --query "SELECT $run AS id" --table runs --mode replace --via $root/lake/ --publish views
  done
}

# killed_at REQUEST COMMAND: a table in a store, and then a second load that dies at that request.
killed_at() {
  with_store '^NEVER' "$waybill" load $in/orders.csv --to STORE --table t
  exits 137 with_store "$@"
  sed -i 's/"machine":"[^"]*"/"machine":"another"/' $root/bucket/lake/_waybill/loads/*.load
}

make_store-uncommitted() {
  killed_at '^PUT .*\.turn' "$waybill" load $in/stock.csv --select 'id, v' --to STORE --table t --mode append
}
make_store-committed() {
  killed_at '^DELETE .*\.parquet' "$waybill" load $in/stock.csv --select 'id, v' --to STORE --table t --mode replace
}
make_store-cluster() {
  helper
  killed_at '^DELETE .*\.upload' "${java[@]}" OnCluster $in/drop/1.csv STORE t
}

# A job whose run exported orders, and failed to read staff. Its files have been taken away.
lakexpress_run() {
  psql -q -c 'DROP DATABASE IF EXISTS shop' -c 'DROP ROLE IF EXISTS reader' -c 'CREATE DATABASE shop'
  psql -q shop -c "CREATE USER reader PASSWORD 'secret';
    CREATE TABLE orders (id int PRIMARY KEY, v text); INSERT INTO orders VALUES (1, 'one'), (2, 'two');
    CREATE VIEW staff AS SELECT 1 / (count(*) - 2) AS id FROM orders; GRANT SELECT ON orders, staff TO reader"
  echo "{\"log\": $1, \"shop\": $(entry postgres reader "${PGPORT:-5432}" shop)}" >$in/credentials.json
  local job=(-a $in/credentials.json --lxdb_auth_id log --sync_id nightly)
  waybill lakexpress config create "${job[@]}" --source_db_auth_id shop --source_schema_name public \
    --output_dir $root/exports --incremental_table public.orders:id:int
  exits 40 waybill lakexpress sync "${job[@]}"
  rm -r $root/exports
}
entry() {
  local password=secret && [ "$2" != root ] || password=
  printf '{"ds_type": "%s", "auth_mode": "classic", "info": {"username": "%s", "password": "%s", "server": "127.0.0.1", "port": %s, "database": "%s"}}' \
    "$1" "$2" "$password" "$3" "$4"
}
file_entry() { printf '{"ds_type": "%s", "auth_mode": "filesystem", "info": {"filepath": "%s"}}' "$1" "$root/log.$1"; }
make_lakexpress-sqlite() { lakexpress_run "$(file_entry sqlite)"; }
make_lakexpress-duckdb() { lakexpress_run "$(file_entry duckdb)"; }
make_lakexpress-postgresql() {
  new_postgresql
  lakexpress_run "$(entry postgres fixture_loader "${PGPORT:-5432}" fixture)"
  dump_postgresql
}
make_lakexpress-mariadb() {
  new_mariadb
  lakexpress_run "$(entry mariadb root "${MYSQL_TCP_PORT:-3306}" fixture)"
  dump_mariadb
}

for fixture in "${@:-$(compgen -A function make_ | cut -d_ -f2-)}"; do
  for name in $fixture; do
    echo "== $name"
    cp -r "$here/../input" $in
    find $in -type f -exec touch -d 2025-01-01T00:00:00Z {} +
    unset command target data
    "make_$name"
    rm -r $in
    find $root \( -name '*.duckdb' -o -name '*.sqlite' \) -exec gzip -9n {} +
    rm -rf "${output:?}/$name"
    mkdir -p "$output/$name"
    find $root -mindepth 1 -maxdepth 1 -exec mv -t "$output/$name" {} +
  done
done
