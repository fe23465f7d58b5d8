package dev.waybill.s3;

import static dev.waybill.s3.S3Errors.call;

import dev.waybill.api.net.Peer;
import dev.waybill.api.storage.Retries;
import dev.waybill.api.storage.StoreAccess;
import dev.waybill.api.storage.StoreClient;
import dev.waybill.api.storage.StoreException;
import dev.waybill.api.storage.StoreException.Kind;
import dev.waybill.api.storage.StoreUrl;
import dev.waybill.api.storage.StoredObject;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CommonPrefix;
import software.amazon.awssdk.services.s3.model.EncodingType;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.services.s3.model.S3Object;

/** The requests to one S3 bucket. An object's version is its ETag. */
final class S3Bucket implements StoreClient {
  private final String bucket;
  private final S3Settings settings;
  private final S3Client s3;

  private S3Bucket(String bucket, S3Settings settings) {
    this.bucket = bucket;
    this.settings = settings;
    s3 =
        S3Client.builder()
            .httpClientBuilder(
                UrlConnectionHttpClient.builder()
                    .connectionTimeout(CONNECT_TIMEOUT)
                    .socketTimeout(Peer.timeout()))
            .defaultsMode(DefaultsMode.STANDARD)
            .overrideConfiguration(options -> options.retryStrategy(AwsRetryStrategy.doNotRetry()))
            .credentialsProvider(settings.credentials())
            .region(Region.of(settings.region()))
            .endpointOverride(settings.endpoint())
            .crossRegionAccessEnabled(settings.endpoint() == null)
            .forcePathStyle(settings.pathStyle())
            // Many compatible stores know neither trailing checksums nor signed chunks.
            .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
            .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
            .serviceConfiguration(service -> service.chunkedEncodingEnabled(false))
            .build();
  }

  static StoreClient open(StoreUrl url) {
    ProfileFile profiles;
    try {
      profiles = ProfileFile.defaultProfileFile();
    } catch (IllegalArgumentException | IllegalStateException e) {
      throw url.invalid("~/.aws/config or ~/.aws/credentials is malformed; correct it");
    }
    return open(
        url,
        S3Settings.of(
            url, System.getenv(), profiles, () -> DefaultCredentialsProvider.builder().build()));
  }

  static StoreClient open(StoreUrl url, S3Settings settings) {
    return new S3Bucket(url.bucket(), settings);
  }

  @Override
  public StoredObject stat(String key) throws IOException {
    HeadObjectResponse head = head(key);
    return object(key, head.contentLength(), head.eTag(), head.lastModified());
  }

  private HeadObjectResponse head(String key) throws IOException {
    try {
      return call(() -> s3.headObject(request -> request.bucket(bucket).key(key)));
    } catch (StoreException e) {
      if (e.kind() == Kind.DENIED || e.kind() == Kind.OTHER) {
        // The reply to HEAD has no body, so only GET says why.
        call(() -> s3.getObject(request -> request.bucket(bucket).key(key).range("bytes=0-0")))
            .abort();
      }
      throw e;
    }
  }

  private static StoredObject object(
      String key, @Nullable Long size, @Nullable String tag, @Nullable Instant modified)
      throws StoreException {
    if (size == null || tag == null) {
      // A store over a file system lists an object without its tag while it is being written.
      throw new StoreException(
          Kind.TRANSIENT,
          "the reply names no size or ETag; check that the endpoint is an S3 store");
    }
    // Some stores list a tag without the quotes that it has in a header.
    return new StoredObject(key, size, quoted(tag), modified, true);
  }

  private static String quoted(String tag) {
    return tag.endsWith("\"") ? tag : '"' + tag + '"';
  }

  @Override
  public Page list(String prefix, boolean deep, int pageSize, @Nullable String page)
      throws IOException {
    ListObjectsV2Response reply =
        call(
            () ->
                s3.listObjectsV2(
                    request ->
                        request
                            .bucket(bucket)
                            .prefix(prefix)
                            .delimiter(deep ? null : "/")
                            .maxKeys(pageSize)
                            .encodingType(EncodingType.URL)
                            .continuationToken(page)));
    boolean more = Boolean.TRUE.equals(reply.isTruncated());
    if (more && reply.nextContinuationToken() == null) {
      throw new StoreException(
          Kind.OTHER, "the store cannot go on with a listing; name the objects one by one");
    }
    List<StoredObject> objects = new ArrayList<>();
    for (S3Object object : reply.contents()) {
      if (!object.key().endsWith("/")) {
        objects.add(object(object.key(), object.size(), object.eTag(), object.lastModified()));
      }
    }
    return new Page(
        objects,
        reply.commonPrefixes().stream().map(CommonPrefix::prefix).toList(),
        more ? reply.nextContinuationToken() : null);
  }

  @Override
  public InputStream read(StoredObject object, long offset, long end) throws IOException {
    ResponseInputStream<GetObjectResponse> body =
        call(
            () ->
                s3.getObject(
                    request ->
                        request
                            .bucket(bucket)
                            .key(object.key())
                            .ifMatch(object.version())
                            .range("bytes=" + offset + "-" + (end - 1))));
    GetObjectResponse reply = body.response();
    // Not every store heeds the condition and the range.
    if (reply.eTag() != null && !quoted(reply.eTag()).equals(object.version())) {
      body.abort();
      throw new StoreException(Kind.CONDITION_FAILED, "the object has changed");
    }
    if (!Objects.equals(reply.contentLength(), end - offset)) {
      body.abort();
      throw new StoreException(
          Kind.OTHER,
          "the store does not send the stored bytes that were asked for; store the object without a Content-Encoding");
    }
    return new FilterInputStream(body) {
      private long left = end - offset;

      @Override
      public int read(byte[] buffer, int at, int length) throws IOException {
        try {
          int count = super.read(buffer, at, length);
          left -= Math.max(count, 0);
          return count;
        } catch (SdkException | IllegalStateException e) {
          throw StoreException.ofNetwork(e);
        }
      }

      @Override
      public void close() throws IOException {
        if (left > 0) {
          body.abort();
        } else {
          body.close();
        }
      }
    };
  }

  @Override
  public void upload(Upload upload, Retries retries) throws IOException {
    new S3Upload(s3, bucket, settings.google(), upload, retries).run();
  }

  @Override
  public @Nullable String uploadId(String key) throws IOException {
    return head(key).metadata().get(UPLOAD_ID);
  }

  @Override
  public void delete(String key) throws IOException {
    call(() -> s3.deleteObject(request -> request.bucket(bucket).key(key)));
  }

  @Override
  public StoreAccess access() {
    Map<String, String> shown = new HashMap<>();
    URI endpoint = settings.endpoint();
    shown.put("region", endpoint == null ? bucketRegion() : settings.region());
    shown.put("url_style", settings.pathStyle() ? "path" : "vhost");
    if (endpoint != null) {
      shown.put("endpoint", endpoint.getRawAuthority() + endpoint.getRawPath());
      shown.put("use_ssl", String.valueOf(endpoint.getScheme().equals("https")));
    }
    Map<String, String> secrets = new HashMap<>();
    AwsCredentials credentials = settings.credentials().resolveCredentials();
    if (credentials.accessKeyId() != null) {
      secrets.put("key_id", credentials.accessKeyId());
      secrets.put("secret", credentials.secretAccessKey());
    }
    if (credentials instanceof AwsSessionCredentials session) {
      secrets.put("session_token", session.sessionToken());
    }
    return new StoreAccess(settings.google() ? "gcs" : "s3", shown, secrets);
  }

  /** This client follows Amazon to the bucket's region; another program may not. */
  private String bucketRegion() {
    try {
      return Objects.requireNonNullElse(
          s3.headBucket(request -> request.bucket(bucket)).bucketRegion(), settings.region());
    } catch (SdkException e) {
      return e instanceof S3Exception refused
          ? refused
              .awsErrorDetails()
              .sdkHttpResponse()
              .firstMatchingHeader("x-amz-bucket-region")
              .orElse(settings.region())
          : settings.region();
    }
  }

  @Override
  public String accessRemedy() {
    return settings.remedy();
  }

  @Override
  public void close() {
    s3.close();
  }
}
