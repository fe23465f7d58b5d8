package dev.waybill.benchmarks.harness;

import java.io.IOException;
import java.math.BigDecimal;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the jobs share: the inputs, the command, and trials on each kind of target. */
public final class Bench {
  /** A timed step between a trial's preparation and its check. */
  public interface Step<T> {
    Measurement run(Input input, T target) throws Exception;
  }

  /** The state of PostgreSQL's table before a trial. */
  public enum Table {
    MISSING,
    EMPTY,
    FULL
  }

  private final Path launcher;
  private final Inputs inputs;
  private final DuckDbFile duckDb;
  private final Path data;
  private final Map<String, PostgresSource> sources = new HashMap<>();
  private @Nullable Postgres postgres;
  private @Nullable MariaDb mariaDb;

  public Bench(Path launcher, Path data, BigDecimal scale) {
    this.launcher = launcher;
    this.data = data;
    this.inputs = new Inputs(data, scale);
    this.duckDb = new DuckDbFile(data.resolve("target.duckdb"));
  }

  public Inputs inputs() {
    return inputs;
  }

  public Path launcher() {
    return launcher;
  }

  /** Times the command with any arguments. */
  public Measurement waybill(String... arguments) throws Exception {
    List<String> command = new ArrayList<>(List.of(launcher.toString()));
    command.addAll(List.of(arguments));
    return Measurement.of(command);
  }

  /** Times a pipeline of one step, which may have further keys, each after a comma. */
  public Measurement pipeline(String kind, String source, String target, String keys)
      throws Exception {
    Path file = scratch("pipeline.yaml");
    Files.writeString(
        file,
        """
        steps:
          - name: rows
            %s: {from: '%s', to: '%s'%s}
        """
            .formatted(kind, source.replace("'", "''"), target.replace("'", "''"), keys));
    return waybill("run", file.toString());
  }

  /**
   * Times a program with the option that the manual asks for, and none of the launcher's tuning.
   */
  public Measurement library(Class<?> program, String... arguments) throws Exception {
    return Measurement.of(libraryCommand(program, arguments));
  }

  public List<String> libraryCommand(Class<?> program, String... arguments)
      throws URISyntaxException {
    return PlainJdbc.java(
        List.of("--add-opens=java.base/java.nio=ALL-UNNAMED"),
        List.of(launcher.resolveSibling("../lib/*")),
        program,
        arguments);
  }

  public Step<DuckDbFile> loadDuckDb(String... options) {
    return (input, file) -> load(input, file.path().toString(), options);
  }

  public Step<Postgres> loadPostgres(String... options) {
    return (input, server) -> load(input, server.url(), options);
  }

  public Step<Path> loadFiles(String... options) {
    return (input, file) -> load(input, file.toString(), options);
  }

  private Measurement load(Input input, String target, String... options) throws Exception {
    return load(input.file().toString(), target, options);
  }

  public Measurement load(String source, String target, String... options) throws Exception {
    return Measurement.of(command(source, target, options));
  }

  public List<String> command(String source, String target, String... options) {
    List<String> command = new ArrayList<>(List.of(launcher.toString(), "load", source));
    command.addAll(List.of("--to", target, "--table", "lineitem"));
    command.addAll(List.of(options));
    return command;
  }

  /** A trial that starts without a file. */
  public Job.Trial onDuckDb(Input.Maker maker, Step<DuckDbFile> step) {
    return () -> {
      Input input = maker.make();
      duckDb.delete();
      Measurement measurement = step.run(input, duckDb);
      input.checksum().require(duckDb.value(input.shape().checksumQuery()));
      duckDb.delete();
      return measurement;
    };
  }

  /** A trial that makes a Parquet file. */
  public Job.Trial onParquet(Input.Maker maker, Step<Path> step) {
    return onFiles("target.parquet", "%s", maker, step);
  }

  /**
   * A trial that makes a file or a folder.
   *
   * @param reader what DuckDB reads it back from, with {@code %s} for its path as a literal
   */
  public Job.Trial onFiles(String name, String reader, Input.Maker maker, Step<Path> step) {
    Path target = scratch(name);
    return () -> {
      Input input = maker.make();
      Folders.remove(target);
      Measurement measurement = step.run(input, target);
      String rows = "FROM " + reader.formatted(Input.literal(target));
      input.checksum().require(DuckDbFile.IN_MEMORY.value(input.shape().checksumQueryOver(rows)));
      Folders.remove(target);
      return measurement;
    };
  }

  /** A trial that starts without the table, and ends with it full. */
  public Job.Trial onMariaDb(Input.Maker maker, Step<MariaDb> step) {
    return () -> {
      MariaDb mariaDb = mariaDb();
      Input input = maker.make();
      mariaDb.run("DROP TABLE IF EXISTS lineitem");
      Measurement measurement = step.run(input, mariaDb);
      input
          .checksum()
          .require(mariaDb.run(input.shape().checksumQuery(Checksum.Dialect.MARIADB)).output());
      mariaDb.run("DROP TABLE lineitem");
      return measurement;
    };
  }

  /** A place for a file that a trial makes and removes. */
  public Path scratch(String name) {
    return data.resolve(name);
  }

  /** A trial that starts just after a checkpoint, so that none pays for the one before. */
  public Job.Trial onPostgres(Input.Maker maker, Table table, Step<Postgres> step) {
    return () -> {
      Input input = maker.make();
      Postgres server = postgres();
      server.psql("DROP TABLE IF EXISTS lineitem");
      if (table != Table.MISSING) {
        server.psql(input.shape().createTable);
      }
      if (table == Table.FULL) {
        server.psql(copy(input), "VACUUM ANALYZE lineitem");
      }
      server.psql("CHECKPOINT");
      Measurement measurement = step.run(input, server);
      input.checksum().require(server.psql(input.shape().checksumQuery()).output());
      server.psql("DROP TABLE lineitem");
      return measurement;
    };
  }

  /** psql's command that loads a CSV file. */
  public static String copy(Input csv) {
    return "\\copy lineitem FROM " + csv.literal() + " (FORMAT csv, HEADER)";
  }

  /** The one database that holds this shape of table at the scale of these inputs. */
  public PostgresSource source(Inputs scaled, Shape shape) {
    return sources.computeIfAbsent(
        scaled + " " + shape,
        key -> new PostgresSource(this, "source" + sources.size(), () -> scaled.csv(shape)));
  }

  public MariaDb mariaDb() throws IOException, InterruptedException {
    if (mariaDb == null) {
      mariaDb = MariaDb.start();
    }
    return mariaDb;
  }

  public Postgres postgres() throws IOException, InterruptedException {
    if (postgres == null) {
      postgres = Postgres.start("");
    }
    return postgres;
  }
}
