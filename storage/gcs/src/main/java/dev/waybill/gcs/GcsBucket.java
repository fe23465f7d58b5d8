package dev.waybill.gcs;

import static dev.waybill.gcs.GcsErrors.call;
import static java.util.Objects.requireNonNullElse;

import com.google.api.client.http.HttpResponse;
import com.google.api.client.http.javanet.NetHttpTransport;
import com.google.api.client.json.gson.GsonFactory;
import com.google.api.services.storage.Storage;
import com.google.api.services.storage.model.Objects;
import com.google.api.services.storage.model.StorageObject;
import com.google.auth.oauth2.GoogleCredentials;
import dev.waybill.api.net.Peer;
import dev.waybill.api.storage.Retries;
import dev.waybill.api.storage.StoreAccess;
import dev.waybill.api.storage.StoreClient;
import dev.waybill.api.storage.StoreException;
import dev.waybill.api.storage.StoreException.Kind;
import dev.waybill.api.storage.StoreUrl;
import dev.waybill.api.storage.StoredObject;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The requests to one bucket. An object's version is its generation. */
final class GcsBucket implements StoreClient {
  private final String bucket;
  private final GcsLogin login;
  private final Storage storage;

  private GcsBucket(String bucket, URI endpoint, GcsLogin login) {
    this.bucket = bucket;
    this.login = login;
    storage =
        new Storage.Builder(
                new NetHttpTransport(),
                GsonFactory.getDefaultInstance(),
                request -> {
                  request.setConnectTimeout((int) CONNECT_TIMEOUT.toMillis());
                  request.setReadTimeout((int) Peer.timeout().toMillis());
                  request.setNumberOfRetries(0);
                  request.setFollowRedirects(false);
                  request.setInterceptor(login::sign);
                })
            .setRootUrl(endpoint + "/")
            .setApplicationName("Waybill")
            .build();
  }

  static StoreClient open(StoreUrl url, URI endpoint) {
    // This chain gives a metadata service three times half a second to show that it is there.
    return new GcsBucket(
        url.bucket(),
        endpoint,
        GcsLogin.of(url, System.getenv(), GoogleCredentials::getApplicationDefault));
  }

  private StorageObject describe(String key) throws StoreException {
    return call(() -> storage.objects().get(bucket, key).execute());
  }

  @Override
  public StoredObject stat(String key) throws IOException {
    return object(describe(key));
  }

  private static StoredObject object(StorageObject object) throws StoreException {
    if (object.getSize() == null || object.getGeneration() == null) {
      throw new StoreException(Kind.OTHER, "the reply is not Google's; check the endpoint");
    }
    return new StoredObject(
        object.getName(),
        object.getSize().longValueExact(),
        object.getGeneration().toString(),
        object.getUpdated() == null ? null : Instant.ofEpochMilli(object.getUpdated().getValue()),
        true);
  }

  @Override
  public Page list(String prefix, boolean deep, int pageSize, @Nullable String page)
      throws IOException {
    Objects reply =
        call(
            () ->
                storage
                    .objects()
                    .list(bucket)
                    .setPrefix(prefix)
                    .setDelimiter(deep ? null : "/")
                    .setMaxResults((long) pageSize)
                    .setPageToken(page)
                    .setFields("nextPageToken,prefixes,items(name,size,generation,updated)")
                    .execute());
    List<StoredObject> objects = new ArrayList<>();
    for (StorageObject object : requireNonNullElse(reply.getItems(), List.<StorageObject>of())) {
      objects.add(object(object));
    }
    return new Page(
        objects, requireNonNullElse(reply.getPrefixes(), List.of()), reply.getNextPageToken());
  }

  @Override
  public InputStream read(StoredObject object, long offset, long end) throws IOException {
    Storage.Objects.Get request =
        storage
            .objects()
            .get(bucket, object.key())
            .setIfGenerationMatch(Long.valueOf(object.version()));
    request.getRequestHeaders().setRange("bytes=" + offset + "-" + (end - 1));
    // An object stored with Content-Encoding: gzip must come as stored, or its offsets mean
    // nothing.
    request.setReturnRawInputStream(true);
    HttpResponse reply = call(() -> request.setAlt("media").executeUnparsed());
    if (!Long.valueOf(end - offset).equals(reply.getHeaders().getContentLength())) {
      reply.disconnect();
      throw new StoreException(
          Kind.OTHER, "the store sends other bytes than were asked for; check the endpoint");
    }
    return reply.getContent();
  }

  @Override
  public void upload(Upload upload, Retries retries) throws IOException {
    new GcsUpload(storage, bucket, upload, retries).run();
  }

  @Override
  public @Nullable String uploadId(String key) throws IOException {
    Map<String, String> metadata = describe(key).getMetadata();
    return metadata == null ? null : metadata.get(UPLOAD_ID);
  }

  @Override
  public void delete(String key) throws IOException {
    call(() -> storage.objects().delete(bucket, key).execute());
  }

  /** Other programs take only HMAC keys. */
  @Override
  public StoreAccess access() {
    return new StoreAccess("gcs", Map.of(), Map.of());
  }

  @Override
  public String accessRemedy() {
    return login.remedy();
  }

  /** The JDK keeps the connections. */
  @Override
  public void close() {}
}
