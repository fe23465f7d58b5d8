package dev.waybill.s3;

import dev.waybill.api.Texts;
import dev.waybill.api.storage.StoreException;
import dev.waybill.api.storage.StoreException.Kind;
import java.io.UncheckedIOException;
import java.util.function.Supplier;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkException;

/** Says what the SDK's failures mean. The store's own words are left out: some quote the key. */
final class S3Errors {
  private S3Errors() {}

  static <T> T call(Supplier<T> request) throws StoreException {
    try {
      return request.get();
    } catch (AwsServiceException e) {
      throw describe(e);
    } catch (SdkException | UncheckedIOException e) {
      throw StoreException.ofNetwork(e);
    } catch (IllegalArgumentException e) {
      throw new StoreException(
          Kind.OTHER, "no request can be made of this; check the bucket's name and the keys");
    }
  }

  private static StoreException describe(AwsServiceException failure) {
    AwsErrorDetails details = failure.awsErrorDetails();
    String code = details == null || details.errorCode() == null ? "" : details.errorCode();
    String answer =
        ("the store answered " + failure.statusCode() + " " + Texts.shorten(code, 60)).strip();
    return switch (code) {
      case "NoSuchBucket" -> new StoreException(Kind.NO_BUCKET, "there is no such bucket");
      case "ExpiredToken", "InvalidToken", "TokenRefreshRequired", "InvalidAccessKeyId" ->
          new StoreException(Kind.DENIED, answer);
      // A store may send these with 200, after it has begun its reply.
      case "InternalError",
          "SlowDown",
          "RequestTimeout",
          "ConditionalRequestConflict",
          "BadDigest" ->
          new StoreException(Kind.TRANSIENT, answer);
      case "RequestTimeTooSkewed" ->
          new StoreException(Kind.OTHER, answer + "; set this machine's clock");
      case "InvalidObjectState" ->
          new StoreException(Kind.OTHER, "the object is archived; restore it first");
      case "AuthorizationHeaderMalformed", "PermanentRedirect", "InvalidRegionName" ->
          new StoreException(Kind.OTHER, answer + "; give the bucket's region with ?region=NAME");
      default -> {
        Kind kind = Kind.ofStatus(failure.statusCode());
        yield new StoreException(
            kind, kind == Kind.OTHER ? answer + "; check the endpoint and the region" : answer);
      }
    };
  }
}
