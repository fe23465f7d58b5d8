package dev.waybill.s3;

import static dev.waybill.s3.S3Errors.call;

import dev.waybill.api.storage.Retries;
import dev.waybill.api.storage.StoreClient;
import dev.waybill.api.storage.StoreClient.Upload;
import dev.waybill.api.storage.StoreException;
import dev.waybill.api.storage.StoreException.Kind;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.MultipartUpload;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.services.s3.model.UploadPartRequest;

/** Stores one file, in one request or in parts. */
final class S3Upload {
  private final S3Client s3;
  private final String bucket;
  private final boolean google;
  private final Upload upload;
  private final Retries retries;

  S3Upload(S3Client s3, String bucket, boolean google, Upload upload, Retries retries) {
    this.s3 = s3;
    this.bucket = bucket;
    this.google = google;
    this.upload = upload;
    this.retries = retries;
  }

  void run() throws IOException {
    // Google takes no condition on an upload in parts.
    if (upload.size() <= upload.partSize() || (google && upload.onlyIfAbsent())) {
      putWhole();
      return;
    }
    String id = begin();
    try {
      List<CompletedPart> parts = new ArrayList<>();
      for (long offset = 0; offset < upload.size(); offset += upload.partSize()) {
        parts.add(putPart(id, parts.size() + 1, offset));
      }
      complete(id, parts);
    } catch (IOException | RuntimeException e) {
      try {
        abort(id);
      } catch (IOException notAborted) {
        if (e instanceof StoreException failure) {
          throw new StoreException(
              failure.kind(),
              failure.getMessage() + ", and the parts that were sent could not be removed");
        }
        e.addSuppressed(notAborted);
      }
      throw e;
    }
  }

  private void putWhole() throws IOException {
    PutObjectRequest.Builder request =
        PutObjectRequest.builder()
            .bucket(bucket)
            .key(upload.key())
            .metadata(Map.of(StoreClient.UPLOAD_ID, upload.id()))
            .contentMD5(md5(0, upload.size()));
    if (upload.onlyIfAbsent()) {
      request.ifNoneMatch("*");
      if (google) {
        request.overrideConfiguration(
            options -> options.putHeader("x-goog-if-generation-match", "0"));
      }
    }
    sendIfUnchanged(tag -> s3.putObject(request.ifMatch(tag).build(), body(0, upload.size())));
  }

  private String begin() throws IOException {
    AtomicInteger attempts = new AtomicInteger();
    String id =
        retries.send(
            () -> {
              attempts.incrementAndGet();
              return call(() ->
                      s3.createMultipartUpload(
                          request ->
                              request
                                  .bucket(bucket)
                                  .key(upload.key())
                                  .metadata(Map.of(StoreClient.UPLOAD_ID, upload.id()))))
                  .uploadId();
            });
    if (attempts.get() > 1) {
      abortEmptyTwins(id);
    }
    return id;
  }

  /** An attempt whose reply was lost has begun an upload whose id nobody knows. */
  private void abortEmptyTwins(String id) {
    try {
      for (MultipartUpload other :
          sendRegardless(
                  () -> s3.listMultipartUploads(list -> list.bucket(bucket).prefix(upload.key())))
              .uploads()) {
        if (other.key().equals(upload.key())
            && !other.uploadId().equals(id)
            && sendRegardless(
                    () ->
                        s3.listParts(
                            list ->
                                list.bucket(bucket).key(other.key()).uploadId(other.uploadId())))
                .parts()
                .isEmpty()) {
          abort(other.uploadId());
        }
      }
    } catch (IOException e) {
      // Listing uploads takes a right of its own, and an empty one holds no data.
    }
  }

  private CompletedPart putPart(String id, int number, long offset) throws IOException {
    long length = Math.min(upload.partSize(), upload.size() - offset);
    UploadPartRequest request =
        UploadPartRequest.builder()
            .bucket(bucket)
            .key(upload.key())
            .uploadId(id)
            .partNumber(number)
            .contentMD5(md5(offset, length))
            .build();
    String tag =
        retries.send(() -> call(() -> s3.uploadPart(request, body(offset, length)))).eTag();
    return CompletedPart.builder().partNumber(number).eTag(tag).build();
  }

  private void complete(String id, List<CompletedPart> parts) throws IOException {
    sendIfUnchanged(
        tag ->
            s3.completeMultipartUpload(
                request ->
                    request
                        .bucket(bucket)
                        .key(upload.key())
                        .uploadId(id)
                        .ifNoneMatch(upload.onlyIfAbsent() ? "*" : null)
                        .ifMatch(tag)
                        .multipartUpload(all -> all.parts(parts))));
  }

  /** Sends the request that stores the object. Not every store knows If-Match on a write. */
  private void sendIfUnchanged(Function<@Nullable String, Object> request) throws IOException {
    String tag = google ? null : upload.onlyIfVersion();
    retries.send(
        () ->
            call(
                () -> {
                  try {
                    return request.apply(tag);
                  } catch (S3Exception e) {
                    if (tag == null || e.statusCode() != HttpURLConnection.HTTP_NOT_IMPLEMENTED) {
                      throw e;
                    }
                    return request.apply(null);
                  }
                }));
  }

  private void abort(String id) throws IOException {
    try {
      sendRegardless(
          () ->
              s3.abortMultipartUpload(
                  request -> request.bucket(bucket).key(upload.key()).uploadId(id)));
    } catch (StoreException e) {
      if (e.kind() != Kind.NO_OBJECT) {
        throw e;
      }
    }
  }

  private <T> T sendRegardless(Supplier<T> request) throws IOException {
    return retries.uncancellable().send(() -> call(request));
  }

  private String md5(long offset, long length) throws IOException {
    return Base64.getEncoder().encodeToString(upload.md5(offset, length));
  }

  private RequestBody body(long offset, long length) {
    return RequestBody.fromContentProvider(
        () -> upload.open(offset, length), length, "application/octet-stream");
  }
}
