package dev.waybill.api.storage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.Location;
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
}
