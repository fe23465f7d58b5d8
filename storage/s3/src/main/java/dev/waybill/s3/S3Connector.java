package dev.waybill.s3;

import dev.waybill.api.storage.StoreClient;
import dev.waybill.api.storage.StoreConnector;
import dev.waybill.api.storage.StoreUrl;
import java.util.Set;

/** {@code s3://BUCKET/KEY}. */
public final class S3Connector implements StoreConnector {
  @Override
  public Set<String> schemes() {
    return Set.of("s3", "s3a");
  }

  @Override
  public StoreClient open(StoreUrl url) {
    return S3Bucket.open(url);
  }

  /** A bucket of Google Cloud Storage, which takes HMAC keys only through this protocol. */
  public static StoreClient openGoogle(StoreUrl url, String endpoint, String keyId, String secret) {
    return S3Bucket.open(url, S3Settings.google(url, endpoint, keyId, secret));
  }
}
