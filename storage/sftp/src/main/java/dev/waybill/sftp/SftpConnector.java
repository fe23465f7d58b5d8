package dev.waybill.sftp;

import dev.waybill.api.storage.StoreClient;
import dev.waybill.api.storage.StoreConnector;
import dev.waybill.api.storage.StoreUrl;
import java.util.Set;

/** {@code sftp://USER@HOST:PORT/PATH}. */
public final class SftpConnector implements StoreConnector {
  @Override
  public Set<String> schemes() {
    return Set.of("sftp");
  }

  @Override
  public StoreClient open(StoreUrl url) {
    return SftpStore.open(url);
  }
}
