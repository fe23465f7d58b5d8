package dev.waybill.api.storage;

import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Sends each request with the latest credentials, and once more if newer ones mend a refusal. */
final class RenewingClient implements StoreClient {
  private interface Request<T> {
    T send(StoreClient client) throws IOException;
  }

  private final StoreConnector connector;
  private final Renewal renewal;

  /** The earlier ones may still be streaming. */
  private final Map<StoreUrl, StoreClient> clients = new ConcurrentHashMap<>();

  RenewingClient(StoreConnector connector, Renewal renewal) {
    this.connector = connector;
    this.renewal = renewal;
  }

  private StoreClient client(StoreUrl url) {
    return clients.computeIfAbsent(url, connector::open);
  }

  private <T> T send(Request<T> request) throws IOException {
    StoreUrl used = renewal.current();
    try {
      return request.send(client(used));
    } catch (StoreException e) {
      StoreUrl renewed = e.kind() == StoreException.Kind.DENIED ? renewal.afterRefusal(used) : used;
      if (renewed.equals(used)) {
        throw e;
      }
      return request.send(client(renewed));
    }
  }

  @Override
  public StoredObject stat(String key) throws IOException {
    return send(client -> client.stat(key));
  }

  @Override
  public Page list(String prefix, boolean deep, int pageSize, @Nullable String page)
      throws IOException {
    return send(client -> client.list(prefix, deep, pageSize, page));
  }

  @Override
  public InputStream read(StoredObject object, long offset, long end) throws IOException {
    return send(client -> client.read(object, offset, end));
  }

  @Override
  public void upload(Upload upload, Retries retries) throws IOException {
    send(
        client -> {
          client.upload(upload, retries);
          return upload;
        });
  }

  @Override
  public @Nullable String uploadId(String key) throws IOException {
    return send(client -> Optional.ofNullable(client.uploadId(key))).orElse(null);
  }

  @Override
  public void delete(String key) throws IOException {
    send(
        client -> {
          client.delete(key);
          return key;
        });
  }

  @Override
  public StoreAccess access() {
    return client(renewal.current()).access();
  }

  @Override
  public String accessRemedy() {
    return client(renewal.current()).accessRemedy();
  }

  @Override
  public void close() {
    clients.values().forEach(StoreClient::close);
  }
}
