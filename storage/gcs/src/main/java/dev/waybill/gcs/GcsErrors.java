package dev.waybill.gcs;

import com.google.api.client.http.HttpResponseException;
import dev.waybill.api.storage.Retries;
import dev.waybill.api.storage.StoreException;
import dev.waybill.api.storage.StoreException.Kind;
import java.io.IOException;
import java.util.Objects;

/** Says what the client's failures mean. Their own words are left out: they quote upload URLs. */
final class GcsErrors {
  private GcsErrors() {}

  static <T> T call(Retries.Request<T> request) throws StoreException {
    try {
      return request.send();
    } catch (HttpResponseException e) {
      throw describe(e.getStatusCode(), Objects.requireNonNullElse(e.getContent(), ""));
    } catch (IOException e) {
      throw StoreException.ofNetwork(e);
    } catch (IllegalArgumentException e) {
      throw new StoreException(Kind.OTHER, "the reply is not Google's; check the endpoint");
    }
  }

  static StoreException describe(int status, String body) {
    Kind kind = Kind.ofStatus(status);
    if (kind == Kind.NO_OBJECT && body.contains("bucket does not exist")) {
      return new StoreException(Kind.NO_BUCKET, "there is no such bucket");
    }
    return new StoreException(
        kind,
        "the store answered "
            + status
            + (kind == Kind.OTHER ? "; check the bucket's name and the endpoint" : ""));
  }
}
