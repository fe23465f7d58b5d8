package dev.waybill.compat.lakexpress;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.Cancellation;
import dev.waybill.compat.lakexpress.credentials.Credentials;
import dev.waybill.compat.lakexpress.credentials.CredentialsEntry;
import dev.waybill.compat.lakexpress.credentials.PublishTarget;
import dev.waybill.compat.lakexpress.credentials.Server;
import dev.waybill.compat.lakexpress.credentials.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Entries for systems that no test reaches, as far as the location that they translate to. */
class LakeXpressEntryTest {
  @TempDir Path folder;

  private CredentialsEntry entry(String json) throws IOException {
    Path file = folder.resolve("credentials.json");
    Files.writeString(file, "{\"e\":" + json.replace('`', '"') + "}");
    return new Credentials(file.toString(), Map.of("SECRET", "p$1@\\")).entry("e");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          postgres|connection_string|`connection_string`:`host=h port=1 dbname = d user=u password='a \\\\'b' sslmode=require`|postgresql://u:a%20%27b@h:1/d?sslmode=require
          postgres|connection_string|`connection_string`:`postgres://u:p@h/d`|postgresql://u:p@h/d
          mssql|classic|`username`:`u`,`password`:`$env{SECRET}`,`host`:`::1`,`database`:`d`,`trust_server_certificate`:true|sqlserver://u:p%241%40%5C@[::1]/d?trustServerCertificate=true
          mssql|integrated|`server`:`h\\\\i`,`database`:`d`|sqlserver://h\\i/d?integratedSecurity=true
          mssql|connection_string|`connection_string`:`Driver={ODBC Driver 18};Server=tcp:h,1;Database=d;UID=u;PWD={a;}}b};Encrypt=no;`|sqlserver://u:a%3B%7Db@h:1/d?encrypt=false
          oracle|classic|`username`:`u`,`password`:`p`,`server`:`h`,`port`:1521,`database`:`s`|oracle://u:p@h:1521/s
          """)
  void servers(String type, String mode, String info, String location) throws IOException {
    assertThat(
            Server.of(
                    entry(
                        "{`ds_type`:`%s`,`auth_mode`:`%s`,`info`:{%s}}"
                            .formatted(type, mode, info)))
                .location())
        .isEqualTo(location);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          `ds_type`:`s3`,`info`:{`directory`:`s3://b/p`,`profile`:`dev`}|s3://b/p/?profile=dev
          `storage_type`:`s3`,`info`:{`bucket_name`:`b`,`access_key_id`:`k`,`secret_access_key`:`a+b`}|s3://b/?access_key_id=k&secret_access_key=a%2Bb
          `ds_type`:`gcs`,`info`:{`directory`:`gs://b/p/`,`profile`:`/key.json`}|gs://b/p/?credentials_file=/key.json
          `storage_type`:`gcs`,`info`:{`bucket`:`b`,`base_path`:`/p`,`credentials_file`:`k.json`}|gs://b/p/?credentials_file=k.json
          `ds_type`:`azure`,`info`:{`directory`:`abs://a.blob.core.windows.net/c/p`,`azure_client_secret`:`s`}|az://a.blob.core.windows.net/c/p/?client_secret=s
          """)
  void stores(String json, String location) throws IOException {
    assertThat(Storage.of(entry("{" + json + "}")).location()).isEqualTo(location);
  }

  @Test
  void aDuckDbEntryIsALakeIfItSaysSoOrHoldsOne() throws IOException {
    Path file = folder.resolve("catalog.db");
    String json = "{`ds_type`:`duckdb`,`info`:{`filepath`:`%s`}}".formatted(file);
    assertThat(PublishTarget.of(entry(json)).location()).isEqualTo("duckdb:" + file);
    PublishTarget lake =
        PublishTarget.of(entry(json.replace("}}", "},`catalog_type`:`ducklake`}")));
    Load.query("SELECT 1 AS n").to(lake.location()).table("t").run();
    assertThat(PublishTarget.of(entry(json)).location()).isEqualTo("ducklake:duckdb:" + file);
    assertThat(lake.dataPath(new Storage("s3", "s3://b/", "?profile=p"), new Cancellation()))
        .isEqualTo(file + ".files/");
    assertThat(
            PublishTarget.of(
                    entry(
                        "{`ds_type`:`postgres`,`info`:{`username`:`u`,`server`:`h`,`database`:`d`,`schema`:`s`}}"))
                .location())
        .isEqualTo("ducklake:postgresql://u@h/d?currentSchema=s");
  }
}
