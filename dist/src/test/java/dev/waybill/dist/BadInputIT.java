package dev.waybill.dist;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.cli.testkit.Outcome;
import dev.waybill.testkit.PostgresServer;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.DriverManager;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** Each mishap gives one message and its exit status, and leaves the target as it was. */
@DisabledOnOs(OS.WINDOWS)
class BadInputIT extends ShellTestBase {
  @BeforeEach
  void makeFiles() throws Exception {
    makeTarget();
    Files.writeString(shell.work().resolve("t.csv"), "id,name\n2,new\n");
  }

  @AfterEach
  void nothingChanged() throws Exception {
    assertThat(files()).containsExactlyInAnyOrder("waybill.duckdb", "t.csv");
    assertTargetUntouched();
  }

  @Test
  void missingFile() throws Exception {
    shell.run("waybill load gone.csv --table t --mode replace").failed(4, "gone.csv");
  }

  @Test
  void existingTable() throws Exception {
    shell.run("waybill load t.csv").failed(2, "append", "replace");
  }

  @Test
  void raggedRow() throws Exception {
    shell.run("echo 3,a,b >> t.csv; waybill load t.csv --mode replace").failed(3, "t.csv line 3");
  }

  @Test
  void lockedFile() throws Exception {
    try (Connection holder = DriverManager.getConnection("jdbc:duckdb:" + target())) {
      shell.run("waybill load t.csv --mode replace").failed(4, "waybill.duckdb is locked");
    }
  }

  @Test
  void fullDisk() throws Exception {
    shell
        .run(
            """
            ulimit -f 4096
            waybill load --query 'SELECT range AS id, md5(range::VARCHAR) AS name FROM range(500000)' \\
              --table t --mode replace
            """)
        .failed(4, "disk is full");
  }

  @Test
  void unreachableServer() throws Exception {
    int port;
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = socket.getLocalPort();
    }
    String command =
        "waybill load t.csv --to \"postgresql://ann:canary 7'x@@127.0.0.1:" + port + "/shop\"";

    assertKeepsThePassword(command, "CONNECTION_FAILED", "127.0.0.1:" + port);
  }

  @Test
  void wrongPassword() throws Exception {
    PostgresServer.Database database = PostgresServer.shared().newDatabase();
    String url = database.url(PostgresServer.shared().newUser("right"), "canary 7'x@");

    assertKeepsThePassword("waybill load t.csv --to '" + url + "'", "ACCESS_DENIED", "password");
    assertThat(database.rows("SELECT to_regclass('t')")).containsExactly("NULL");
  }

  private void assertKeepsThePassword(String command, String code, String word) throws Exception {
    assertThat(shell.run(command).failed(4, word).err()).doesNotContain("canary");
    Outcome debug = shell.run(command + " --debug --json");
    assertThat(debug.json().at("/error/code").asText()).isEqualTo(code);
    assertThat(debug.out() + debug.err()).contains("at dev.waybill").doesNotContain("canary");
  }
}
