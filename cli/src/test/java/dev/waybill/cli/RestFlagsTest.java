package dev.waybill.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.waybill.cli.testkit.DuckDbRows;
import dev.waybill.cli.testkit.Outcome;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RestFlagsTest {
  @TempDir Path folder;

  @Test
  void aPipelineTakesTheOptionsOfAnApi() throws Exception {
    List<String> asked = new CopyOnWriteArrayList<>();
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          asked.add(
              exchange.getRequestURI()
                  + " "
                  + exchange.getRequestHeaders().get("X-Version")
                  + " "
                  + exchange.getRequestHeaders().get("X-Key"));
          byte[] body =
              "{\"found\":[{\"id\":%s}],\"go\":%s}"
                  .formatted(asked.size(), asked.size() == 1 ? "\"b\"" : null)
                  .getBytes(UTF_8);
          exchange.sendResponseHeaders(200, body.length);
          exchange.getResponseBody().write(body);
          exchange.close();
        });
    server.start();
    try {
      String pipeline =
          """
          steps:
            - name: fetch
              load:
                from: rest:http://127.0.0.1:%s/items?key=s3cr3t
                to: ./db.duckdb
                records: found
                page-token: {after: go}
                http-header: {X-Version: a=2}
                header-env: {X-Key: PATH}
                http-retries: 0
          """
              .formatted(server.getAddress().getPort());
      Outcome outcome = Outcome.of("run", Files.writeString(folder.resolve("p.yaml"), pipeline));
      assertThat(outcome.toString()).contains("items").doesNotContain("s3cr3t");
    } finally {
      server.stop(0);
    }
    String headers = " [a=2] [" + System.getenv("PATH") + "]";
    assertThat(asked)
        .containsExactly("/items?key=s3cr3t" + headers, "/items?key=s3cr3t&after=b" + headers);
    assertThat(DuckDbRows.of(folder.resolve("db.duckdb"), "FROM items")).containsExactly("1", "2");
  }

  @Test
  void aHeaderWithAColonIsRefusedWithoutBeingShown() {
    for (String header : List.of("X-Key: s3cr3t", "X-Key: s3cr3t==")) {
      Outcome outcome =
          Outcome.of(
              "load",
              "rest:http://127.0.0.1:0/items",
              "--to",
              folder.resolve("db.duckdb"),
              "--http-header",
              header);
      assertThat(outcome.status()).isEqualTo(2);
      assertThat(outcome.toString()).contains("write it as").doesNotContain("s3cr3t");
    }
  }
}
