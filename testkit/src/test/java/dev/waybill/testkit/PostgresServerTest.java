package dev.waybill.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class PostgresServerTest {
  private final PostgresServer server = PostgresServer.shared();

  @Test
  void eachDatabaseStartsEmpty() {
    server.newDatabase().execute("create table t (n int)");
    assertThat(server.newDatabase().rows("select to_regclass('t'), 1")).containsExactly("NULL|1");
  }

  @Test
  void ordinaryUsersNeedTheirPassword() throws SQLException {
    String user = server.newUser("it's right");
    String url = "jdbc:postgresql://127.0.0.1:" + server.port() + "/postgres";
    try (Connection connection = DriverManager.getConnection(url, user, "it's right")) {
      assertThat(connection.getMetaData().getUserName()).isEqualTo(user);
    }
    assertThatThrownBy(() -> DriverManager.getConnection(url, user, "wrong"))
        .hasMessageContaining("password authentication failed");
  }
}
