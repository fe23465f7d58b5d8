package dev.waybill.spark;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableReport;
import dev.waybill.testkit.LocalCluster;
import dev.waybill.testkit.storage.TestBucket;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What the tests of loads on a cluster share. */
final class Loads {
  private Loads() {}

  /** Runs a load on one machine and on a cluster, and holds the two against each other. */
  static TableReport requireSame(Supplier<Load> load, Path folder, LocalCluster cluster) {
    TableReport alone = load.get().table("t").to(folder + "/alone/").run().tables().get(0);
    TableReport spread =
        load.get().table("t").to(folder + "/spread/").on(cluster).run().tables().get(0);
    assertThat(spread).usingRecursiveComparison().ignoringFields("rejectsFile").isEqualTo(alone);
    assertThat(cluster.tasks()).isGreaterThan(1);
    String both = "(FROM %1$s EXCEPT ALL FROM %2$s) UNION ALL (FROM %2$s EXCEPT ALL FROM %1$s)";
    assertThat(
            sql(
                both.formatted(
                    parquet(folder.resolve("alone")), parquet(folder.resolve("spread")))))
        .isEmpty();
    assertThat(count(folder.resolve("spread"))).isEqualTo(spread.rowsLoaded()).isPositive();
    return spread;
  }

  static String parquet(Path folder) {
    return "read_parquet('" + folder + "/**/*.parquet')";
  }

  /** The rows of all Parquet files below a folder, whether or not anything lists them. */
  static long count(Path folder) {
    return Long.parseLong(sql("SELECT count(*) FROM " + parquet(folder)).get(0));
  }

  /** Runs SQL on a DuckDB of the test's own, and returns the first column. */
  static List<String> sql(String sql) {
    try (Connection connection =
            DriverManager.getConnection("jdbc:duckdb:;autoinstall_known_extensions=false");
        Statement statement = connection.createStatement()) {
      List<String> rows = new ArrayList<>();
      ResultSet result = statement.execute(sql) ? statement.getResultSet() : null;
      while (result != null && result.next()) {
        rows.add(result.getString(1));
      }
      return rows;
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Writes files named by their numbers, and returns their folder. */
  static Path files(Path folder, String extension, int count, IntFunction<String> content) {
    IntStream.range(0, count)
        .forEach(i -> write(folder.resolve((100_000 + i) + "." + extension), content.apply(i)));
    return folder;
  }

  static Path write(Path file, String content) {
    try {
      Files.createDirectories(file.getParent());
      return Files.writeString(file, content);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static String lines(int from, int count, IntFunction<String> line) {
    return IntStream.range(from, from + count).mapToObj(line).collect(joining("\n", "", "\n"));
  }

  /** Three files of ten orders each. */
  static Path orders(Path folder) {
    return files(
        folder.resolve("orders"),
        "csv",
        3,
        file -> "id,shop\n" + lines(file * 10, 10, i -> i + ",s" + i % 2));
  }

  /** Without the notes of a table's history. */
  static List<Path> filesBelow(Path folder) {
    try (Stream<Path> paths = Files.exists(folder) ? Files.walk(folder) : Stream.of()) {
      return paths
          .filter(Files::isRegularFile)
          .filter(file -> !file.toString().endsWith(".waybill"))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Copies a bucket's Parquet files to a folder. */
  static Path download(TestBucket bucket, Path folder) throws IOException {
    for (String key : bucket.keys()) {
      Files.createDirectories(folder.resolve(key).getParent());
      Files.write(folder.resolve(key), bucket.get(key));
    }
    return folder;
  }

  static void assertFails(Load load, ErrorCode code, String... parts) {
    assertThatThrownBy(load::run)
        .hasMessageContainingAll(parts)
        .isInstanceOfSatisfying(LoadException.class, e -> assertThat(e.code()).isEqualTo(code));
  }
}
