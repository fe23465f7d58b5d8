package dev.waybill.api.storage;

import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/**
 * What another program needs to reach a store. The names are those of DuckDB's {@code CREATE
 * SECRET}, in lower case.
 *
 * @param type {@code s3}, {@code gcs} or {@code azure}
 * @param settings fit for a message: {@code endpoint} (host and port), {@code region}, {@code
 *     url_style}, {@code use_ssl}, {@code provider}, {@code account_name}, {@code tenant_id},
 *     {@code client_id}
 * @param secrets never for a message: {@code key_id} with {@code "secret"}, {@code session_token},
 *     {@code connection_string}, {@code client_secret}. Empty if the store is read without
 *     credentials, or with ones that cannot be handed on.
 */
public record StoreAccess(String type, Map<String, String> settings, Map<String, String> secrets) {
  public StoreAccess {
    settings = Collections.unmodifiableMap(new TreeMap<>(settings));
    secrets = Collections.unmodifiableMap(new TreeMap<>(secrets));
  }

  @Override
  public String toString() {
    return type + " " + settings;
  }
}
