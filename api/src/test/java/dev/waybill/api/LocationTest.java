package dev.waybill.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LocationTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      postgresql://ann:canary 7'x@@db:5432/shop | postgresql://ann:***@db:5432/shop
      postgresql://ann:canary%207%27x%40@db/shop?sslmode=require | postgresql://ann:***@db/shop?sslmode=require
      postgresql://ann:12/canary?#@db/shop | postgresql://ann:***@db/shop
      postgresql://db:5432/shop?user=a@b&password=canary@&x&sslmode=require | postgresql://db:5432/shop?user=a@b&password=***&sslmode=require
      postgresql://ann:canary@bad host:port/shop | postgresql://ann:***@bad host:port/shop
      jdbc:sqlserver://db;user=sa;password={canary;}}x};encrypt=true | jdbc:sqlserver://db;user=sa;password=***;encrypt=true
      jdbc:oracle:thin:scott/canary@//db:1521/shop | jdbc:oracle:thin:scott/***@//db:1521/shop
      https://files/x.csv?X-Amz-Signature=canary | https://files/x.csv?***
      https://ann:canary@files/x.csv?e=1&mac=canary | https://ann:***@files/x.csv?***
      s3://b/a?.csv?region=x&secret_access_key=canary/+&retries=1 | s3://b/a?.csv?region=x&secret_access_key=***&retries=1
      az://c/a?account_key=canary== | az://c/a?account_key=***
      host=db password='canary x=1' dbname=shop | host=db password=*** dbname=shop
      Server=db;Pwd=canary 7'x@;Encrypt=yes | Server=db;Pwd=***;Encrypt=yes
      postgresql://ann@db:5432/shop | postgresql://ann@db:5432/shop
      C:\\data\\a:b@c.csv | C:\\data\\a:b@c.csv
      """)
  void secretsAreNeverShown(String text, String shown) {
    assertThat(Location.of(text)).hasToString(shown);
  }

  @Test
  void aDriversMessageLosesEachSpellingOfThePassword() {
    Location location = Location.of("postgresql://ann:canary 7'x@@db/shop");

    assertThat(
            location.redact("a canary 7'x@ b canary+7%27x%40 c canary%207%27x%40 d canary 7''x@"))
        .isEqualTo("a *** b *** c *** d ***");
  }

  @Test
  void aUrlIsDecodedWhereItHasEscapes() {
    assertThat(
            ServerUrl.parse(
                Location.of("postgresql://a%40b:50% +x@y%2F@[::1]:5433/my%20db?sslmode=require")))
        .isEqualTo(
            new ServerUrl("a@b", "50% +x@y/", "[::1]:5433", "my db", Map.of("sslmode", "require")));
  }

  @ParameterizedTest
  @CsvSource({
    "./out/, /base/out/",
    "/a.csv, /a.csv",
    "-, -",
    "ducklake:sqlite:a.db, ducklake:sqlite:/base/a.db",
    "jdbc:sqlite:a.db, jdbc:sqlite:/base/a.db",
    "jdbc:h2:mem:a, jdbc:h2:mem:a",
    "delta:s3://bucket/a, delta:s3://bucket/a"
  })
  void onlyRelativeLocalPathsStartAtAFolder(String text, String expected) {
    assertThat(Location.of(text).from(Path.of("/base")).text()).isEqualTo(expected);
  }
}
