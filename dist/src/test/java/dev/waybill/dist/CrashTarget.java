package dev.waybill.dist;

import dev.waybill.cli.testkit.DuckDbRows;
import dev.waybill.testkit.LakeReader;
import dev.waybill.testkit.PostgresServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** A target as the crash test sees it: through a reader that shares no code with Waybill. */
interface CrashTarget {
  String location();

  /** Every table but the history's. */
  List<String> tables() throws Exception;

  /** Evaluates aggregates over table {@code t}. */
  String summary(String aggregates) throws Exception;

  /** Whatever there is besides table {@code t} and the history. */
  default List<String> leftovers() throws Exception {
    return tables().stream().filter(table -> !table.equals("t")).toList();
  }

  /** Waits until nothing that a killed load has sent can still take effect. */
  default void settle() throws Exception {}

  /** Leaves the target as if it had never been loaded. */
  void clear() throws Exception;

  /** A DuckDB file. It is read by way of a copy, which leaves its log for the next load. */
  record DuckDb(Path file) implements CrashTarget {
    private static final List<String> SUFFIXES = List.of("", ".wal");

    @Override
    public String location() {
      return file.toString();
    }

    private List<String> rows(String sql) throws Exception {
      return DuckDbRows.of(copy(), sql);
    }

    Path copy() throws Exception {
      Path copy = file.resolveSibling("copy.duckdb");
      for (String suffix : SUFFIXES) {
        Files.deleteIfExists(Path.of(copy + suffix));
        if (Files.exists(Path.of(file + suffix))) {
          Files.copy(Path.of(file + suffix), Path.of(copy + suffix));
        }
      }
      return copy;
    }

    @Override
    public List<String> tables() throws Exception {
      return rows(
          "SELECT table_name FROM duckdb_tables() WHERE table_name NOT IN ('loads', 'states')");
    }

    @Override
    public String summary(String aggregates) throws Exception {
      return rows("SELECT %s FROM t".formatted(aggregates)).get(0);
    }

    @Override
    public List<String> leftovers() throws Exception {
      List<String> left = new ArrayList<>(CrashTarget.super.leftovers());
      if (left.remove("parts")) {
        left.addAll(rows("SELECT table_name FROM _waybill.parts"));
      }
      return left;
    }

    @Override
    public void clear() throws Exception {
      for (String suffix : SUFFIXES) {
        Files.deleteIfExists(Path.of(file + suffix));
      }
    }
  }

  /** A lake whose catalog is a DuckDB file. Its rows are read as the specification says. */
  record Lake(Path folder) implements CrashTarget {
    private DuckDb catalog() {
      return new DuckDb(folder.resolve("catalog.ducklake"));
    }

    @Override
    public String location() {
      return "ducklake:" + catalog().location();
    }

    @Override
    public List<String> tables() throws Exception {
      return catalog().tables().contains("ducklake_table")
          ? catalog().rows("SELECT table_name FROM ducklake_table WHERE end_snapshot IS NULL")
          : List.of();
    }

    private List<Path> files() throws Exception {
      try (Stream<Path> all = Files.walk(folder)) {
        return all.filter(path -> !path.equals(folder)).sorted(Comparator.reverseOrder()).toList();
      }
    }

    @Override
    public String summary(String aggregates) throws Exception {
      return catalog().rows("SELECT %s FROM %s".formatted(aggregates, rowsOf("t"))).get(0);
    }

    /** A table's present rows, as a relation of DuckDB's. No column has been renamed. */
    String rowsOf(String table) {
      String file = catalog().location();
      return "(SELECT COLUMNS(lambda name: name <> 'rowid' AND NOT starts_with(name, '_ducklake') AND name <> '_pos') FROM (%s))"
          .formatted(new LakeReader("jdbc:duckdb:" + file, Path.of(file + ".files")).rows(table));
    }

    @Override
    public List<String> leftovers() throws Exception {
      List<String> listed =
          catalog()
              .rows(
                  "SELECT parse_filename(path) FROM (SELECT path FROM ducklake_data_file UNION ALL SELECT path FROM ducklake_delete_file)");
      return files().stream()
          .map(file -> String.valueOf(file.getFileName()))
          .filter(
              name ->
                  name.startsWith(".waybill")
                      || (name.endsWith(".parquet") && !listed.contains(name)))
          .toList();
    }

    @Override
    public void clear() throws Exception {
      Files.createDirectories(folder);
      for (Path file : files()) {
        Files.delete(file);
      }
    }
  }

  /** A PostgreSQL database. */
  record Postgres(PostgresServer.Database database) implements CrashTarget {
    @Override
    public String location() {
      return database.url();
    }

    @Override
    public List<String> tables() {
      return database.rows(
          "SELECT relname FROM pg_class WHERE oid >= 16384 AND relkind = 'r' AND relpersistence <> 't' AND relname NOT IN ('loads', 'states')");
    }

    @Override
    public String summary(String aggregates) {
      return database.rows("SELECT %s FROM t".formatted(aggregates)).get(0);
    }

    @Override
    public void settle() throws InterruptedException {
      while (!database
          .rows(
              "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND backend_type = 'client backend' AND pid <> pg_backend_pid()")
          .isEmpty()) {
        Thread.sleep(10);
      }
    }

    @Override
    public void clear() {
      database.execute("DROP TABLE IF EXISTS t; DROP SCHEMA IF EXISTS _waybill CASCADE");
    }
  }
}
