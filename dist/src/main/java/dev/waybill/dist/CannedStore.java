package dev.waybill.dist;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Answers this JVM's HTTP requests with one small object, and opens no socket. */
final class CannedStore extends URLStreamHandler {
  private final byte[] content;

  private CannedStore(byte[] content) {
    this.content = content;
  }

  /** Returns the object's S3 URL. Its keys keep the SDK from looking for the user's. */
  static String install(byte[] content) {
    URL.setURLStreamHandlerFactory(
        scheme -> scheme.startsWith("http") ? new CannedStore(content) : null);
    return "s3://training/stored.csv?endpoint=http://127.0.0.1&region=us-east-1&retries=0"
        + "&access_key_id=none&secret_access_key=none";
  }

  @Override
  protected URLConnection openConnection(URL url, Proxy proxy) {
    return openConnection(url);
  }

  @Override
  protected URLConnection openConnection(URL url) {
    return new HttpURLConnection(url) {
      @Override
      public int getResponseCode() {
        return HTTP_OK;
      }

      @Override
      public Map<String, List<String>> getHeaderFields() {
        return Map.of(
            "Content-Length", List.of(String.valueOf(content.length)),
            "ETag", List.of("\"1\""),
            "Last-Modified", List.of("Fri, 31 Jan 2025 10:00:00 GMT"));
      }

      @Override
      public @Nullable String getHeaderField(String name) {
        List<String> values = getHeaderFields().get(name);
        return values == null ? null : values.get(0);
      }

      @Override
      public InputStream getInputStream() {
        return new ByteArrayInputStream(method.equals("GET") ? content : new byte[0]);
      }

      @Override
      public void connect() {}

      @Override
      public void disconnect() {}

      @Override
      public boolean usingProxy() {
        return false;
      }
    };
  }
}
