package dev.waybill.mongodb;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.waybill.Load;
import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.testkit.TcpProxy;
import dev.waybill.testkit.WaitLog;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class MongoConnectionTest extends MongoTestBase {
  private TcpProxy stalling(TcpProxy.Fault fault) throws IOException {
    assumeTrue(server.url().startsWith("mongodb://127.0.0.1:"), "the proxy needs a local server");
    insert("t", 9000, i -> "{_id: " + i + "}");
    return new TcpProxy(URI.create(server.url()).getPort(), "getMore", fault);
  }

  @Test
  void aStalledReadIsToldAndObeysASignal() throws Exception {
    Cancellation cancellation = new Cancellation();
    try (TcpProxy proxy = stalling(TcpProxy.Fault.STALL_REPLY);
        WaitLog log = new WaitLog(2)) {
      Load load =
          Load.from(proxy.in(server.url())).to(copy().location()).cancellation(cancellation);
      CompletableFuture<?> refused =
          CompletableFuture.runAsync(() -> assertRefused(load, ErrorCode.CANCELLED, "cancelled"));
      proxy.awaitFault();
      log.await("waiting for mongodb://");
      cancellation.cancel();
      refused.get();
    }
  }

  @Test
  void aServerThatFallsSilentIsGivenUp() throws IOException {
    try (TcpProxy proxy = stalling(TcpProxy.Fault.STALL_EVERYTHING);
        WaitLog log = new WaitLog(2)) {
      String url = proxy.in(server.url()) + "?heartbeatFrequencyMS=500&connectTimeoutMS=1500";

      assertRefused(
          Load.from(url).to(copy().location()), ErrorCode.CONNECTION_FAILED, "no answer for");
    }
  }

  @Test
  void aFileOfCertificatesThatTheDriverWouldIgnoreIsRefused() {
    insert("t", "{_id: 1}");
    for (String name : List.of("tlsCAFile", "tlsCertificateKeyFile", "ssl_ca_certs")) {
      assertRefused(
          Load.from(server.url() + "?" + name + "=ca.pem").to(copy().location()),
          ErrorCode.INVALID_OPTION,
          name,
          "tls=true");
    }
  }
}
