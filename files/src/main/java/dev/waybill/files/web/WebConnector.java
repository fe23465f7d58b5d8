package dev.waybill.files.web;

import dev.waybill.api.storage.StoreClient;
import dev.waybill.api.storage.StoreConnector;
import dev.waybill.api.storage.StoreUrl;
import java.util.Set;

/** {@code https://HOST/PATH}, to be read. */
public final class WebConnector implements StoreConnector {
  @Override
  public Set<String> schemes() {
    return Set.of("http", "https");
  }

  @Override
  public StoreClient open(StoreUrl url) {
    return new WebClient(url);
  }
}
