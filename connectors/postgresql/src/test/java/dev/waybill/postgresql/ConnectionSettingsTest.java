package dev.waybill.postgresql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConnectionSettingsTest {
  private static final Map<String, String> ENVIRONMENT =
      Map.of(
          "PGHOST",
          "env",
          "PGPORT",
          "6000",
          "PGUSER",
          "ann",
          "PGPASSWORD",
          "canary",
          "PGDATABASE",
          "shop");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          postgresql://                                | env 6000 shop ann canary
          postgres://bob:p%40ss@db/my%20db             | db 6000 my db bob p@ss
          postgresql://a:1,[::1],c:3/d                 | a,[::1],c 1,6000,3 d ann canary
          postgresql:///d?host=::1&port=7&password=a+b | [::1] 7 d ann a+b
          jdbc:postgresql://db:1/d?password=a+b        | db 1 d ann a b
          jdbc:postgresql:d                            | env 6000 d ann canary
          """)
  void urlWinsOverTheEnvironment(String url, String expected) {
    ConnectionSettings settings = ConnectionSettings.of(Location.of(url), ENVIRONMENT);
    assertThat(
            Stream.of("PGHOST", "PGPORT", "PGDBNAME", "user", "password")
                .map(settings::property)
                .collect(joining(" ")))
        .isEqualTo(expected);
  }

  @Test
  void serviceIsNotMistakenForTheDefaultDatabase() {
    assertThatThrownBy(
            () -> ConnectionSettings.of(Location.of("postgresql://"), Map.of("PGSERVICE", "prod")))
        .hasMessageContaining("PGSERVICE");
  }

  @Test
  void passwordFromTheEnvironmentIsRedacted() {
    assertThat(
            ConnectionSettings.of(Location.of("postgresql://"), ENVIRONMENT).redact("bad canary"))
        .isEqualTo("bad ***");
  }

  @ParameterizedTest
  @CsvSource({
    "db/d?sslmod=require, sslmod",
    "db:99999/d, port",
    "/d?host=/run/postgresql, socket folder",
    "db/d?connect_timeout=soon, connect_timeout"
  })
  void unusableSettingIsRefused(String rest, String cause) {
    assertThatThrownBy(() -> ConnectionSettings.of(Location.of("postgresql://" + rest), Map.of()))
        .isInstanceOf(LoadException.class)
        .hasMessageContaining(cause);
  }
}
