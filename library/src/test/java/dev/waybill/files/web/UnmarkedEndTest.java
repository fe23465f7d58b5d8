package dev.waybill.files.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.concurrent.Threads;
import dev.waybill.files.source.FileLoads;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;

/** A server that ends each reply by closing the connection, as HTTP/1.0 allows. */
class UnmarkedEndTest extends FileLoads {
  private static String serve(ServerSocket server, String name, byte[] content) {
    Threads.named("server")
        .newThread(
            () -> {
              try (Socket client = server.accept()) {
                BufferedReader request =
                    new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8));
                assertThat(request.lines().takeWhile(line -> !line.isEmpty())).isNotEmpty();
                client.getOutputStream().write("HTTP/1.0 200 OK\r\n\r\n".getBytes(UTF_8));
                client.getOutputStream().write(content);
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            })
        .start();
    return "http://127.0.0.1:" + server.getLocalPort() + "/" + name;
  }

  @Test
  void onlyAFileThatMarksItsOwnEndIsLoaded() throws Exception {
    try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      assertRefused(
          Load.from(serve(server, "a.csv", "n\n1\n2".getBytes(UTF_8))),
          ErrorCode.SOURCE_FAILED,
          "does not say where the file ends");
      byte[] parquet = Files.readAllBytes(parquet("a.parquet", "SELECT 7"));
      assertThat(loaded(Load.from(serve(server, "a.parquet", parquet)))).containsExactly("7");
    }
  }
}
