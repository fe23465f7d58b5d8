package dev.waybill.azure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.api.Location;
import dev.waybill.api.storage.StoreUrl;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class AzureSettingsTest {
  private static AzureSettings of(String url, Map<String, String> environment) {
    return AzureSettings.of(StoreUrl.parse(Location.of(url)), environment, Optional::empty);
  }

  @Test
  void eachSpellingNamesTheSameContainer() {
    for (String url :
        new String[] {
          "az://my-box/a?account=shop",
          "az://shop.blob.core.windows.net/my-box/a",
          "abfss://my-box@shop.dfs.core.windows.net/a"
        }) {
      AzureSettings settings = of(url, Map.of());
      assertThat(settings.container()).isEqualTo("my-box");
      assertThat(settings.endpoint()).isEqualTo("https://shop.blob.core.windows.net");
      assertThat(settings.remedy()).contains("no credentials were found");
    }
  }

  @Test
  void theEnvironmentsKeyIsForItsOwnAccountOnly() {
    for (Map<String, String> environment :
        List.of(
            Map.of("AZURE_STORAGE_ACCOUNT", "shop", "AZURE_STORAGE_KEY", "a2V5"),
            Map.of("AZURE_STORAGE_CONNECTION_STRING", "AccountName=shop;AccountKey=a2V5"))) {
      assertThat(of("az://box/a", environment).connectionString()).contains("AccountKey=a2V5");
      assertThat(of("az://box/a?account=shop", environment).connectionString()).isNotNull();
      assertThat(of("az://box/a?account=sho", environment).connectionString()).isNull();
    }
  }

  @Test
  void aServicePrincipalMustBeWhole() {
    String url = "az://box/a?account=shop&client_id=c&client_secret=canary";
    AzureSettings settings = of(url, Map.of("AZURE_TENANT_ID", "t"));
    assertThat(settings.identity()).isNotNull();
    assertThat(settings.access().secrets()).containsEntry("client_secret", "canary");
    assertThatThrownBy(() -> of(url, Map.of()))
        .hasMessageContaining("give tenant_id")
        .hasMessageNotContaining("canary");
  }
}
