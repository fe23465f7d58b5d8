package dev.waybill.azure;

import com.azure.core.exception.ClientAuthenticationException;
import com.azure.core.exception.HttpResponseException;
import com.azure.core.http.HttpHeaderName;
import com.azure.core.http.HttpResponse;
import dev.waybill.api.Texts;
import dev.waybill.api.storage.StoreException;
import dev.waybill.api.storage.StoreException.Kind;
import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/** Says what the SDK's failures mean. The store's own words are left out: they quote signatures. */
final class AzureErrors {
  private static final HttpHeaderName ERROR_CODE = HttpHeaderName.fromString("x-ms-error-code");

  private AzureErrors() {}

  static <T> T call(Supplier<T> request) throws StoreException {
    try {
      return request.get();
    } catch (RuntimeException e) {
      for (Throwable cause = e; cause != null; cause = cause.getCause()) {
        if (cause instanceof ClientAuthenticationException
            || cause.getClass().getName().startsWith("com.microsoft.aad.msal4j.MsalService")) {
          throw new StoreException(Kind.DENIED, "Microsoft Entra gave no token");
        }
        if (cause instanceof HttpResponseException refused && refused.getResponse() != null) {
          throw describe(refused.getResponse());
        }
        if (cause instanceof IOException || cause instanceof TimeoutException) {
          throw StoreException.ofNetwork(cause);
        }
      }
      throw new StoreException(
          Kind.OTHER,
          "the request failed with %s; check the account and the endpoint"
              .formatted(e.getClass().getSimpleName()));
    }
  }

  static StoreException describe(HttpResponse reply) {
    String code = Objects.requireNonNullElse(reply.getHeaderValue(ERROR_CODE), "");
    String answer =
        ("the store answered " + reply.getStatusCode() + " " + Texts.shorten(code, 60)).strip();
    return switch (code) {
      case "ContainerNotFound" -> new StoreException(Kind.NO_BUCKET, "there is no such container");
      case "BlobAlreadyExists" -> new StoreException(Kind.CONDITION_FAILED, answer);
      // A private container is hidden from those without credentials.
      case "PublicAccessNotPermitted", "ResourceNotFound" ->
          new StoreException(Kind.DENIED, answer);
      case "Md5Mismatch" -> new StoreException(Kind.TRANSIENT, answer);
      case "BlobArchived" ->
          new StoreException(Kind.OTHER, "the blob is archived; rehydrate it first");
      default -> {
        Kind kind = Kind.ofStatus(reply.getStatusCode());
        yield new StoreException(
            kind,
            kind == Kind.OTHER ? answer + "; check the account and the container's name" : answer);
      }
    };
  }
}
