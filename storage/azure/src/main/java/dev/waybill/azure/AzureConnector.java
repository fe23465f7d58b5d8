package dev.waybill.azure;

import dev.waybill.api.storage.StoreClient;
import dev.waybill.api.storage.StoreConnector;
import dev.waybill.api.storage.StoreUrl;
import java.util.Set;

/** {@code az://CONTAINER/KEY} and {@code abfss://CONTAINER@ACCOUNT.dfs.core.windows.net/KEY}. */
public final class AzureConnector implements StoreConnector {
  @Override
  public Set<String> schemes() {
    return Set.of("az", "azure", "abfs", "abfss");
  }

  @Override
  public StoreClient open(StoreUrl url) {
    return AzureContainer.open(url);
  }
}
