package dev.waybill.testkit.storage;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicInteger;
import org.gaul.s3proxy.BlobStores;
import org.gaul.s3proxy.S3Proxy;
import org.gaul.s3proxy.auth.AuthenticationType;
import org.gaul.s3proxy.blobstore.BlobStore;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.s3.model.BucketCannedACL;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Request;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.ObjectCannedACL;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;

/** S3Proxy on the loopback interface, in this JVM. It checks every signature. */
public final class S3Server implements AutoCloseable {
  public static final String KEY_ID = "WAYBILLTESTKEYID";
  public static final String SECRET = "s3cr3t/of+the/test0server";

  private static @Nullable S3Server shared;

  private final AtomicInteger names = new AtomicInteger();
  private final BlobStore blobs;
  private final S3Proxy server;

  private S3Server(BlobStore blobs) {
    // Should a test forget its credentials, the SDK must still not ask the network for some.
    System.setProperty("aws.disableEc2Metadata", "true");
    this.blobs = blobs;
    server =
        S3Proxy.builder()
            .blobStore(blobs)
            .endpoint(URI.create("http://127.0.0.1:0"))
            .awsAuthentication(AuthenticationType.AWS_V4, KEY_ID, SECRET)
            .ignoreUnknownHeaders(true)
            .build();
    try {
      server.start();
    } catch (Exception e) {
      throw new IllegalStateException("cannot start S3Proxy", e);
    }
  }

  /** A server with its objects in memory, which lasts as long as the JVM. */
  public static synchronized S3Server shared() {
    if (shared == null) {
      shared = new S3Server(BlobStores.create("transient", new Properties()));
    }
    return shared;
  }

  /** A server for large objects, whose buckets are the folders in this one. */
  public static S3Server over(Path folder) {
    Properties properties = new Properties();
    properties.setProperty("jclouds.filesystem.basedir", folder.toString());
    return new S3Server(BlobStores.create("filesystem", properties));
  }

  public String endpoint() {
    return "http://127.0.0.1:" + server.getPort();
  }

  /** The settings of a URL that reaches this server at this endpoint. */
  public static String settings(String endpoint) {
    return "endpoint=%s&region=us-east-1&retries=3&access_key_id=%s&secret_access_key=%s"
        .formatted(endpoint, KEY_ID, SECRET);
  }

  public Bucket newBucket() {
    String name = "bucket-" + names.incrementAndGet();
    blobs.createContainer(name);
    return new Bucket(name);
  }

  @Override
  public void close() {
    try {
      server.stop();
    } catch (Exception e) {
      throw new IllegalStateException("cannot stop S3Proxy", e);
    }
  }

  /** One bucket, with a proxy of its own. */
  public final class Bucket implements TestBucket {
    private final String name;
    private final FaultProxy proxy = new FaultProxy(server.getPort());

    private Bucket(String name) {
      this.name = name;
    }

    public String name() {
      return name;
    }

    @Override
    public String url(String key) {
      return "s3://" + name + "/" + key + "?" + settings(proxy.endpoint());
    }

    @Override
    public String secret() {
      return SECRET;
    }

    @Override
    public void put(String key, byte[] content) {
      put(key, new ByteArrayInputStream(content), content.length);
    }

    public void put(String key, Path file) throws IOException {
      try (InputStream content = Files.newInputStream(file)) {
        put(key, content, Files.size(file));
      }
    }

    private void put(String key, InputStream content, long length) {
      blobs.putBlob(
          PutObjectRequest.builder().bucket(name).key(key).contentLength(length).build(), content);
    }

    @Override
    public byte[] get(String key) {
      try (InputStream content = blobs.getBlob(name, key)) {
        return content.readAllBytes();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public List<String> keys() {
      List<String> keys = new ArrayList<>();
      String token = null;
      do {
        ListObjectsV2Response page =
            blobs.list(
                ListObjectsV2Request.builder().bucket(name).continuationToken(token).build());
        page.contents().forEach(object -> keys.add(object.key()));
        token = page.nextContinuationToken();
      } while (token != null);
      return keys.stream().filter(key -> !key.endsWith("/")).sorted().toList();
    }

    /** How many uploads in parts have been begun, and neither completed nor aborted. */
    public int unfinishedUploads() {
      return blobs.listMultipartUploads(name).size();
    }

    /** Lets anyone read what the bucket holds now. */
    public void makePublic() {
      blobs.setContainerAccess(name, BucketCannedACL.PUBLIC_READ);
      keys().forEach(key -> blobs.setBlobAccess(name, key, ObjectCannedACL.PUBLIC_READ));
    }

    @Override
    public FaultProxy proxy() {
      return proxy;
    }

    @Override
    public void close() {
      proxy.close();
      blobs.deleteContainer(name);
    }
  }
}
