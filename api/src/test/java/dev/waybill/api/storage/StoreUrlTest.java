package dev.waybill.api.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.api.Location;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StoreUrlTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      s3://b | '' | s3://b/
      s3://b?endpoint=http://h/x | '' | s3://b/
      s3://b/day-??/a?.csv?region=x | day-??/a?.csv | s3://b/day-??/a?.csv
      s3://b/a%20b #1.csv | a%20b #1.csv | s3://b/a%20b #1.csv
      az://shop.blob.core.windows.net/box/a?sv=1&sig=x | a | az://shop.blob.core.windows.net/box/a
      https://ann:pw@h:8/a.csv?x#top | a.csv | https://h:8/a.csv
      """)
  void findsTheKey(String text, String key, String canonical) {
    StoreUrl url = StoreUrl.parse(Location.of(text));
    assertThat(url.key()).isEqualTo(key);
    assertThat(url).hasToString(canonical);
    assertThat(StoreUrl.parse(url.location())).isEqualTo(url);
  }

  @Test
  void relativesKeepTheSettings() {
    StoreUrl url = StoreUrl.parse(Location.of("s3://b/out/a?secret_access_key=x+y%2Fz&retries=1"));

    assertThat(url.sibling("c").key()).isEqualTo("out/c");
    assertThat(url.sibling("c").settings())
        .isEqualTo(Map.of("secret_access_key", "x+y/z", "retries", "1"));
  }

  @Test
  void sftpPasswordJoinsTheSettings() {
    Location given =
        Location.of("sftp://ann@corp:p@s?s%2F&w=d+@[::1]:2222/~/a?.csv?passphrase=open sesame");
    StoreUrl url = StoreUrl.parse(given);
    assertThat(url).hasToString("sftp://ann@corp@[::1]:2222/~/a?.csv");
    assertThat(url.settings())
        .isEqualTo(Map.of("password", "p@s?s/&w=d+", "passphrase", "open sesame"));
    assertThat(StoreUrl.parse(url.location())).isEqualTo(url);
    assertThat(given + " " + url.location()).doesNotContain("w=d", "w%3Dd", "sesame");
  }

  @Test
  void sftpPasswordWithASlashIsNotTakenForAPath() {
    for (String password : List.of("se/cret", "12/cret", "a@b/cret")) {
      assertThatThrownBy(
              () -> StoreUrl.parse(Location.of("sftp://ann:" + password + "@host/a.csv")))
          .hasMessageContaining("write it as sftp://USER@HOST:PORT/PATH")
          .hasMessageNotContaining("cret");
    }
    assertThat(StoreUrl.parse(Location.of("sftp://ann@host:22/a@b.csv?password=se/cret")))
        .hasToString("sftp://ann@host:22/a@b.csv");
  }
}
