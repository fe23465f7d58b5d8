package dev.waybill.ducklake;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.waybill.Load;
import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Mode;
import dev.waybill.testkit.WaitLog;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A load that waits for a catalog's file says so, and obeys a cancellation. */
class CatalogLockTest {
  @TempDir Path folder;

  private static Load append(String lake) {
    return Load.query("SELECT 1 AS id").to(lake).table("t").mode(Mode.APPEND);
  }

  private static void assertTellsAndStops(String lake, Path file) throws Exception {
    try (WaitLog log = new WaitLog(1)) {
      Cancellation cancellation = new Cancellation();
      CompletableFuture<LoadException> failure =
          CompletableFuture.supplyAsync(
              () ->
                  catchThrowableOfType(
                      LoadException.class, append(lake).cancellation(cancellation)::run));
      assertThat(log.await("waiting for the lake's catalog")).contains(file + " is locked by");
      cancellation.cancel();
      assertThat(failure.get(5, TimeUnit.SECONDS).code()).isEqualTo(ErrorCode.CANCELLED);
    }
  }

  @Test
  void inDuckDb() throws Exception {
    Path file = folder.resolve("lake.ducklake");
    append("ducklake:duckdb:" + file).run();
    try (Connection other = DriverManager.getConnection("jdbc:duckdb:" + file)) {
      assertTellsAndStops("ducklake:duckdb:" + file, file);
    }
  }

  @Test
  void inSqlite() throws Exception {
    Path file = folder.resolve("lake.sqlite");
    append("ducklake:sqlite:" + file).run();
    try (Connection other = DriverManager.getConnection("jdbc:sqlite:" + file);
        Statement statement = other.createStatement()) {
      statement.execute("BEGIN IMMEDIATE");
      assertTellsAndStops("ducklake:sqlite:" + file, file);
    }
  }
}
