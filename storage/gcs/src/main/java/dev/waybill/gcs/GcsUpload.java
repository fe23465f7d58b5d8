package dev.waybill.gcs;

import static dev.waybill.gcs.GcsErrors.call;

import com.google.api.client.http.EmptyContent;
import com.google.api.client.http.GenericUrl;
import com.google.api.client.http.HttpContent;
import com.google.api.client.http.HttpRequest;
import com.google.api.client.http.HttpResponse;
import com.google.api.client.http.InputStreamContent;
import com.google.api.client.http.json.JsonHttpContent;
import com.google.api.services.storage.Storage;
import com.google.api.services.storage.model.StorageObject;
import dev.waybill.api.storage.Retries;
import dev.waybill.api.storage.StoreClient;
import dev.waybill.api.storage.StoreClient.Upload;
import dev.waybill.api.storage.StoreException;
import dev.waybill.api.storage.StoreException.Kind;
import java.io.IOException;
import java.util.Base64;
import java.util.Map;

/**
 * Stores one file in a resumable session. The client's own uploader can neither wait nor cancel.
 */
final class GcsUpload {
  /** A multiple of 256 KiB, as Google demands. */
  private static final long CHUNK = 16 << 20;

  private static final int INCOMPLETE = 308;

  private final Storage storage;
  private final String bucket;
  private final Upload upload;
  private final Retries retries;
  private long stored;
  private boolean storedIsKnown = true;
  private boolean complete;

  GcsUpload(Storage storage, String bucket, Upload upload, Retries retries) {
    this.storage = storage;
    this.bucket = bucket;
    this.upload = upload;
    this.retries = retries;
  }

  void run() throws IOException {
    StorageObject object =
        new StorageObject()
            .setName(upload.key())
            .setMetadata(Map.of(StoreClient.UPLOAD_ID, upload.id()))
            .setMd5Hash(Base64.getEncoder().encodeToString(upload.md5(0, upload.size())));
    GenericUrl session = retries.send(() -> call(() -> begin(object)));
    try {
      while (!complete) {
        retries.send(() -> call(() -> sendNext(session)));
      }
    } catch (IOException | RuntimeException e) {
      try {
        retries.uncancellable().send(() -> call(() -> cancel(session)));
      } catch (IOException notCancelled) {
        // Google answers a cancellation with 499, and drops a session after a week anyway.
      }
      throw e;
    }
  }

  private GenericUrl begin(StorageObject object) throws IOException {
    GenericUrl url = new GenericUrl(storage.getRootUrl() + "upload/storage/v1/b/" + bucket + "/o");
    url.set("uploadType", "resumable");
    if (upload.onlyIfAbsent()) {
      url.set("ifGenerationMatch", 0);
    } else if (upload.onlyIfVersion() != null) {
      url.set("ifGenerationMatch", upload.onlyIfVersion());
    }
    HttpResponse reply =
        storage
            .getRequestFactory()
            .buildPostRequest(url, new JsonHttpContent(storage.getJsonFactory(), object))
            .execute();
    reply.ignore();
    if (reply.getHeaders().getLocation() == null) {
      throw new StoreException(Kind.OTHER, "the reply is not Google's; check the endpoint");
    }
    return new GenericUrl(reply.getHeaders().getLocation());
  }

  private long sendNext(GenericUrl session) throws IOException {
    if (!storedIsKnown) {
      put(session, new EmptyContent(), "*");
    }
    if (!complete) {
      storedIsKnown = false;
      long offset = stored;
      long length = Math.min(CHUNK, upload.size() - offset);
      put(
          session,
          new InputStreamContent("application/octet-stream", upload.open(offset, length))
              .setLength(length),
          length == 0 ? "*" : offset + "-" + (offset + length - 1));
      if (!complete && stored <= offset) {
        throw new StoreException(Kind.TRANSIENT, "the store takes no more bytes");
      }
      storedIsKnown = true;
    }
    return stored;
  }

  /** Sends a range, or none, and learns how much the store has. */
  private void put(GenericUrl session, HttpContent content, String range) throws IOException {
    HttpRequest request = storage.getRequestFactory().buildPutRequest(session, content);
    request.getHeaders().setContentRange("bytes " + range + "/" + upload.size());
    HttpResponse reply = request.setThrowExceptionOnExecuteError(false).execute();
    String body = reply.parseAsString();
    complete = reply.isSuccessStatusCode();
    if (!complete && reply.getStatusCode() != INCOMPLETE) {
      throw GcsErrors.describe(reply.getStatusCode(), body);
    }
    String has = reply.getHeaders().getRange();
    stored = has == null ? 0 : Long.parseLong(has.substring(has.indexOf('-') + 1)) + 1;
  }

  private String cancel(GenericUrl session) throws IOException {
    return storage.getRequestFactory().buildDeleteRequest(session).execute().parseAsString();
  }
}
