package dev.waybill.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.api.Location;
import dev.waybill.api.storage.StoreUrl;
import java.util.Map;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.profiles.ProfileFile;

class S3SettingsTest {
  private static final ProfileFile PROFILES =
      ProfileFile.builder()
          .type(ProfileFile.Type.CONFIGURATION)
          .content(
              """
              [default]
              region = eu-west-3
              [profile b2]
              endpoint_url = https://s3.us-west-004.example.com
              aws_access_key_id = id
              aws_secret_access_key = canary
              [profile empty]
              """)
          .build();

  private static S3Settings of(String query, Map<String, String> environment) {
    return S3Settings.of(
        StoreUrl.parse(Location.of("s3://b/a" + query)),
        environment,
        PROFILES,
        () ->
            () -> {
              throw SdkClientException.create("none found");
            });
  }

  @Test
  void theUrlComesBeforeTheEnvironmentAndThatBeforeTheProfile() {
    Map<String, String> environment =
        Map.of("AWS_ENDPOINT_URL", "http://127.0.0.1:9000/", "AWS_REGION", "eu-north-1");
    assertThat(of("", Map.of())).hasToString("null eu-west-3");
    assertThat(of("", environment)).hasToString("http://127.0.0.1:9000 eu-north-1");
    assertThat(of("?endpoint=example.com&region=auto", environment))
        .hasToString("https://example.com auto");
    assertThat(of("?profile=b2", environment))
        .hasToString("https://s3.us-west-004.example.com us-west-004");
  }

  @Test
  void onlyAmazonHasBucketsInHostNamesByDefault() {
    assertThat(of("", Map.of()).pathStyle()).isFalse();
    assertThat(of("?endpoint=example.com", Map.of()).pathStyle()).isTrue();
    assertThat(of("?endpoint=example.com&path_style=false", Map.of()).pathStyle()).isFalse();
  }

  @Test
  void withoutCredentialsRequestsAreAnonymous() {
    S3Settings settings = of("", Map.of());
    assertThat(settings.credentials().resolveCredentials().accessKeyId()).isNull();
    assertThat(settings.remedy()).contains("no credentials were found");
  }

  @Test
  void refusesWhatCannotBeMeant() {
    Map.of(
            "?regoin=x", "no setting \"regoin\"",
            "?secret_access_key=canary", "half of a key",
            "?profile=absent", "no profile \"absent\"",
            "?profile=empty", "gives no credentials",
            "?path_style=yes", "give true or false",
            "?endpoint=ftp://canary", "the endpoint is no URL")
        .forEach(
            (query, cause) ->
                assertThatThrownBy(() -> of(query, Map.of()))
                    .hasMessageContaining(cause)
                    .hasMessageNotContaining("canary"));
  }
}
