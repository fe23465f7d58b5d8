package dev.waybill.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Waybill;
import dev.waybill.testkit.storage.S3Server;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** Loads with a bucket of their own, read back through plain JDBC. */
abstract class BucketTest {
  static final long MEGABYTE = 1 << 20;

  final S3Server.Bucket bucket = S3Server.shared().newBucket();
  @TempDir Path folder;

  @AfterEach
  void leavesNoUploadUnfinished() {
    assertThat(bucket.unfinishedUploads()).isZero();
    bucket.close();
  }

  Path database() {
    return folder.resolve("test.duckdb");
  }

  Waybill run(Load load) {
    return load.jobs(2).tempDir(folder.resolve("scratch")).run();
  }

  String refusal(ErrorCode code, Load load) {
    LoadException refusal = catchThrowableOfType(LoadException.class, () -> run(load));
    assertThat(refusal).isNotNull();
    assertThat(refusal.code()).as(refusal.getMessage()).isEqualTo(code);
    assertThat(refusal.getMessage()).doesNotContain(bucket.secret());
    return refusal.getMessage();
  }

  /** Runs a load, and returns the most that its scratch folder was seen to hold. */
  long peakScratch(Load load) {
    CompletableFuture<Waybill> running = CompletableFuture.supplyAsync(() -> run(load));
    long peak = 0;
    while (!running.isDone()) {
      peak = Math.max(peak, size(folder.resolve("scratch").toFile()));
      LockSupport.parkNanos(1_000_000);
    }
    running.join();
    return peak;
  }

  private static long size(File file) {
    File[] children = file.listFiles();
    return children == null
        ? file.length()
        : Arrays.stream(children).mapToLong(BucketTest::size).sum();
  }

  /** The first column of a statement's result, in the test's database. */
  List<String> sql(String sql) {
    Properties settings = new Properties();
    settings.setProperty("autoinstall_known_extensions", "false");
    try (Connection connection =
            DriverManager.getConnection("jdbc:duckdb:" + database(), settings);
        Statement statement = connection.createStatement()) {
      List<String> rows = new ArrayList<>();
      if (statement.execute(sql)) {
        for (ResultSet result = statement.getResultSet(); result.next(); ) {
          rows.add(String.valueOf(result.getString(1)));
        }
      }
      return rows;
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Has DuckDB write a file, stores it under the same name, and returns the local one. */
  Path put(String key, String query, String options) throws IOException {
    Path file = folder.resolve(key);
    Files.createDirectories(file.getParent());
    sql("COPY (%s) TO '%s' %s".formatted(query, file, options));
    bucket.put(key, Files.readAllBytes(file));
    return file;
  }

  /** Copies the objects with this prefix to a new folder. */
  Path download(String prefix) throws IOException {
    Path copy = Files.createTempDirectory(folder, "copy");
    for (String key : bucket.keys()) {
      if (key.startsWith(prefix)) {
        Files.createDirectories(copy.resolve(key).getParent());
        Files.write(copy.resolve(key), bucket.get(key));
      }
    }
    return copy.resolve(prefix);
  }
}
