package dev.waybill.azure;

import static dev.waybill.azure.AzureErrors.call;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.azure.core.credential.TokenCredential;
import com.azure.core.credential.TokenRequestContext;
import com.azure.core.http.HttpHeaderName;
import com.azure.core.http.HttpMethod;
import com.azure.core.http.HttpRequest;
import com.azure.core.http.HttpResponse;
import com.azure.core.http.jdk.httpclient.JdkHttpClientBuilder;
import com.azure.core.http.rest.PagedIterable;
import com.azure.core.http.rest.PagedResponse;
import com.azure.core.util.BinaryData;
import com.azure.core.util.Context;
import com.azure.identity.DefaultAzureCredentialBuilder;
import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.BlobContainerClientBuilder;
import com.azure.storage.blob.models.BlobItem;
import com.azure.storage.blob.models.BlobItemProperties;
import com.azure.storage.blob.models.BlobListDetails;
import com.azure.storage.blob.models.BlobProperties;
import com.azure.storage.blob.models.BlobRequestConditions;
import com.azure.storage.blob.models.ListBlobsOptions;
import com.azure.storage.blob.options.BlockBlobCommitBlockListOptions;
import com.azure.storage.blob.options.BlockBlobSimpleUploadOptions;
import com.azure.storage.blob.options.BlockBlobStageBlockOptions;
import com.azure.storage.blob.specialized.BlockBlobClient;
import com.azure.storage.common.policy.RequestRetryOptions;
import com.azure.storage.common.policy.RetryPolicyType;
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
import java.net.http.HttpClient;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The requests to one container. A blob's version is its ETag. */
final class AzureContainer implements StoreClient {
  private static final HttpHeaderName VERSION = HttpHeaderName.fromString("x-ms-version");
  private static final HttpHeaderName RANGE = HttpHeaderName.fromString("x-ms-range");

  /** The SDK's wait for a reply includes the sending of a block, whose progress Retries watches. */
  private static final Context UNHURRIED =
      new Context("azure-response-timeout", Duration.ofDays(1));

  private final AzureSettings settings;
  private final BlobContainerClient container;

  private AzureContainer(AzureSettings settings) {
    this.settings = settings;
    BlobContainerClientBuilder builder =
        new BlobContainerClientBuilder()
            .httpClient(
                new JdkHttpClientBuilder(
                        HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1))
                    .connectionTimeout(CONNECT_TIMEOUT)
                    .responseTimeout(Peer.timeout())
                    .readTimeout(Peer.timeout())
                    .build())
            .retryOptions(
                new RequestRetryOptions(
                    RetryPolicyType.FIXED, 1, (Integer) null, null, null, null));
    if (settings.connectionString() != null) {
      builder.connectionString(settings.connectionString());
    } else {
      builder.endpoint(settings.endpoint());
    }
    if (settings.identity() != null) {
      builder.credential(settings.identity());
    }
    container = builder.containerName(settings.container()).buildClient();
  }

  static StoreClient open(StoreUrl url) {
    AzureSettings settings = AzureSettings.of(url, System.getenv(), AzureContainer::usualIdentity);
    try {
      return new AzureContainer(settings);
    } catch (IllegalArgumentException e) {
      throw url.invalid("the connection string or the endpoint is malformed; copy it again, whole");
    }
  }

  /** This chain gives a metadata service one second to show that it is there. */
  private static Optional<TokenCredential> usualIdentity() {
    TokenCredential chain = new DefaultAzureCredentialBuilder().build();
    try {
      chain.getTokenSync(new TokenRequestContext().addScopes("https://storage.azure.com/.default"));
      return Optional.of(chain);
    } catch (RuntimeException e) {
      return Optional.empty();
    }
  }

  private BlockBlobClient blob(String key) {
    return container.getBlobClient(key).getBlockBlobClient();
  }

  @Override
  public StoredObject stat(String key) throws IOException {
    BlobProperties blob = call(() -> blob(key).getProperties());
    if (isFolder(blob.getMetadata())) {
      throw new StoreException(Kind.NO_OBJECT, "it is a folder");
    }
    return object(key, blob.getBlobSize(), blob.getETag(), blob.getLastModified());
  }

  /** Data Lake accounts have real folders, which look like empty blobs. */
  private static boolean isFolder(@Nullable Map<String, String> metadata) {
    return metadata != null && "true".equals(metadata.get("hdi_isfolder"));
  }

  private static StoredObject object(String key, long size, String tag, OffsetDateTime modified) {
    return new StoredObject(
        key, size, '"' + tag.replace("\"", "") + '"', modified.toInstant(), true);
  }

  @Override
  public Page list(String prefix, boolean deep, int pageSize, @Nullable String page)
      throws IOException {
    ListBlobsOptions options =
        new ListBlobsOptions()
            .setPrefix(prefix.isEmpty() ? null : prefix)
            .setMaxResultsPerPage(pageSize)
            .setDetails(new BlobListDetails().setRetrieveMetadata(true));
    PagedIterable<BlobItem> all =
        deep
            ? container.listBlobs(options, null)
            : container.listBlobsByHierarchy("/", options, null);
    PagedResponse<BlobItem> reply =
        call(
            () ->
                (page == null ? all.iterableByPage() : all.iterableByPage(page)).iterator().next());
    List<StoredObject> objects = new ArrayList<>();
    List<String> folders = new ArrayList<>();
    for (BlobItem item : reply.getValue()) {
      BlobItemProperties blob = item.getProperties();
      if (Boolean.TRUE.equals(item.isPrefix())) {
        folders.add(item.getName());
      } else if (!isFolder(item.getMetadata())) {
        objects.add(
            object(
                item.getName(), blob.getContentLength(), blob.getETag(), blob.getLastModified()));
      }
    }
    String next = reply.getContinuationToken();
    return new Page(objects, folders, next == null || next.isEmpty() ? null : next);
  }

  /** The SDK's own downloads go to a buffer or a sink, so this uses only its signing. */
  @Override
  public InputStream read(StoredObject object, long offset, long end) throws IOException {
    HttpRequest request =
        new HttpRequest(HttpMethod.GET, blob(object.key()).getBlobUrl())
            .setHeader(VERSION, container.getServiceVersion().getVersion())
            .setHeader(HttpHeaderName.CONTENT_LENGTH, "0")
            .setHeader(HttpHeaderName.IF_MATCH, object.version())
            .setHeader(RANGE, "bytes=" + offset + "-" + (end - 1));
    HttpResponse reply = call(() -> container.getHttpPipeline().sendSync(request, Context.NONE));
    if (!String.valueOf(reply.getHeaderValue(HttpHeaderName.CONTENT_RANGE))
        .startsWith("bytes " + offset + "-")) {
      try (reply) {
        throw AzureErrors.describe(reply);
      }
    }
    return call(reply::getBodyAsInputStreamSync);
  }

  /** Blocks cannot be withdrawn. No reader sees them, and Azure drops them after a week. */
  @Override
  public void upload(Upload upload, Retries retries) throws IOException {
    BlockBlobClient blob = blob(upload.key());
    Map<String, String> metadata = Map.of(UPLOAD_ID, upload.id());
    BlobRequestConditions conditions =
        new BlobRequestConditions()
            .setIfNoneMatch(upload.onlyIfAbsent() ? "*" : null)
            .setIfMatch(upload.onlyIfVersion());
    if (upload.size() <= upload.partSize()) {
      byte[] md5 = upload.md5(0, upload.size());
      Supplier<BlockBlobSimpleUploadOptions> whole =
          () ->
              new BlockBlobSimpleUploadOptions(bytes(upload, 0, upload.size()))
                  .setContentMd5(md5)
                  .setMetadata(metadata)
                  .setRequestConditions(conditions);
      retries.send(() -> call(() -> blob.uploadWithResponse(whole.get(), null, UNHURRIED)));
      return;
    }
    List<String> blocks = new ArrayList<>();
    for (long offset = 0; offset < upload.size(); offset += upload.partSize()) {
      long length = Math.min(upload.partSize(), upload.size() - offset);
      // All ids of one blob must have the same length.
      String id =
          Base64.getEncoder()
              .encodeToString((upload.id() + (100_000 + blocks.size())).getBytes(UTF_8));
      long start = offset;
      byte[] md5 = upload.md5(start, length);
      Supplier<BlockBlobStageBlockOptions> block =
          () -> new BlockBlobStageBlockOptions(id, bytes(upload, start, length)).setContentMd5(md5);
      retries.send(() -> call(() -> blob.stageBlockWithResponse(block.get(), null, UNHURRIED)));
      blocks.add(id);
    }
    BlockBlobCommitBlockListOptions commit =
        new BlockBlobCommitBlockListOptions(blocks)
            .setMetadata(metadata)
            .setRequestConditions(conditions);
    retries.send(() -> call(() -> blob.commitBlockListWithResponse(commit, null, Context.NONE)));
  }

  private static BinaryData bytes(Upload upload, long offset, long length) {
    // Opened even if empty, since that has the attempt watched.
    InputStream bytes = upload.open(offset, length);
    return length == 0 ? BinaryData.fromBytes(new byte[0]) : BinaryData.fromStream(bytes, length);
  }

  @Override
  public @Nullable String uploadId(String key) throws IOException {
    return call(() -> blob(key).getProperties()).getMetadata().get(UPLOAD_ID);
  }

  @Override
  public void delete(String key) throws IOException {
    call(() -> blob(key).deleteWithResponse(null, null, null, Context.NONE));
  }

  @Override
  public StoreAccess access() {
    return settings.access();
  }

  @Override
  public String accessRemedy() {
    return settings.remedy();
  }

  /** The JDK's client ends by itself once nothing refers to it. */
  @Override
  public void close() {}
}
