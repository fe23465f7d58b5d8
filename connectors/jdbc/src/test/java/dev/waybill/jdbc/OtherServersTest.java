package dev.waybill.jdbc;

import static dev.waybill.jdbc.Refusals.refusal;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.testkit.WaitLog;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OtherServersTest {
  @ParameterizedTest
  @CsvSource({
    "oracle://ann@127.0.0.1:%s/shop?ssl=true, tcps://",
    "oracle://ann@127.0.0.1:%s/shop?oracle.net.ssl_server_dn_match=true, tcps://",
    "sqlserver://ann@127.0.0.1:%s/shop?sslrootcert=ca.pem, trustStore="
  })
  void aParameterWithoutEffectIsRefused(String url, String remedy, @TempDir Path folder)
      throws IOException {
    try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      Load load = Load.from(url.formatted(silent.getLocalPort())).to(folder + "/copy.duckdb");

      assertThat(refusal(load::run)).hasMessageContainingAll("no effect", remedy);
    }
  }

  @Test
  void aSilentSqlServerIsNamedAndASignalEndsTheWait(@TempDir Path folder) throws Exception {
    Cancellation cancellation = new Cancellation();
    try (ServerSocket silent = new ServerSocket(0, 9, InetAddress.getLoopbackAddress());
        WaitLog log = new WaitLog(2)) {
      Load load =
          Load.from("sqlserver://ann:secret@127.0.0.1:%s/shop".formatted(silent.getLocalPort()))
              .to(folder + "/copy.duckdb")
              .cancellation(cancellation);
      CompletableFuture<LoadException> refusal =
          CompletableFuture.supplyAsync(() -> refusal(load::run));

      assertThat(log.await("waiting for sqlserver://")).doesNotContain("secret");
      cancellation.cancel();
      assertThat(refusal.get(20, TimeUnit.SECONDS).code()).isEqualTo(ErrorCode.CANCELLED);
    }
  }
}
