package dev.waybill.engine.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.ServerUrl;
import dev.waybill.api.storage.StoreClient;
import dev.waybill.api.storage.StoreException;
import dev.waybill.api.storage.StoreException.Kind;
import dev.waybill.api.storage.StoreUrl;
import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;
import java.util.Base64;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A server's reply to GET, after its redirects. Of the JDK's two clients, only this one times out
 * while it reads a body.
 */
record Reply(HttpURLConnection connection, int status) {
  private static final int MOST_REDIRECTS = 10;
  private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);
  private static final Pattern TO_ESCAPE =
      Pattern.compile("[^\\w.~:/?#@!$&'()*+,;=%-]|%(?!\\p{XDigit}{2})");
  private static final Pattern AUTHORITY = Pattern.compile("^(?:\\w+:)?//[^/?#]*");
  private static final Pattern CONTENT_RANGE =
      Pattern.compile("bytes (\\d{1,18})-\\d+/(\\d{1,18}|\\*)");

  static Reply get(StoreUrl url, Map<String, String> headers) throws StoreException {
    URI first = uri(url.canonical() + (url.query().isEmpty() ? "" : "?" + url.query()));
    URI at = first;
    for (int redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
      Reply reply = send(at, headers, origin(at).equals(origin(first)) ? login(url) : "");
      String location = reply.header("Location");
      if (!REDIRECTS.contains(reply.status()) || location.isEmpty()) {
        return reply;
      }
      reply.abort();
      at = redirect(at, location);
    }
    throw new StoreException(
        Kind.OTHER, "the server redirects again and again; check that the URL needs no login");
  }

  /** Where a redirect leads, unless that is less safe than where it comes from. */
  static URI redirect(URI from, String location) throws StoreException {
    URI to = from.resolve(uri(location.startsWith("?") ? from.getRawPath() + location : location));
    if (!"https".equalsIgnoreCase(to.getScheme())
        && !(from.getScheme().equalsIgnoreCase("http")
            && "http".equalsIgnoreCase(to.getScheme()))) {
      throw new StoreException(
          Kind.OTHER,
          "the server redirects to an address that is not HTTPS; if that is safe, load from that address");
    }
    return to;
  }

  /** Escapes what a browser would: spaces and letters beyond ASCII. */
  private static URI uri(String text) throws StoreException {
    Matcher authority = AUTHORITY.matcher(text);
    int path = authority.find() ? authority.end() : 0;
    try {
      return new URI(
          text.substring(0, path)
              + TO_ESCAPE
                  .matcher(text.substring(path))
                  .replaceAll(odd -> URLEncoder.encode(odd.group(), UTF_8).replace("+", "%20")));
    } catch (URISyntaxException e) {
      throw malformed();
    }
  }

  private static StoreException malformed() {
    return new StoreException(
        Kind.OTHER, "the URL, or one that it leads to, is malformed; check it");
  }

  private static String origin(URI uri) {
    return uri.getScheme() + "://" + uri.getRawAuthority();
  }

  private static String login(StoreUrl url) {
    int at = url.bucket().lastIndexOf('@');
    if (at < 0) {
      return "";
    }
    String user = ServerUrl.decode(url.bucket().substring(0, at));
    return Base64.getEncoder()
        .encodeToString((user.contains(":") ? user : user + ":").getBytes(UTF_8));
  }

  private static Reply send(URI uri, Map<String, String> headers, String login)
      throws StoreException {
    if (uri.getRawAuthority() == null || uri.getPort() > 0xFFFF) {
      throw malformed();
    }
    try {
      HttpURLConnection connection = (HttpURLConnection) uri.toURL().openConnection();
      connection.setInstanceFollowRedirects(false);
      connection.setUseCaches(false);
      connection.setConnectTimeout((int) StoreClient.CONNECT_TIMEOUT.toMillis());
      connection.setReadTimeout((int) StoreClient.READ_TIMEOUT.toMillis());
      connection.setRequestProperty("User-Agent", "Waybill");
      connection.setRequestProperty("Accept", "*/*");
      // Offsets count the stored bytes.
      connection.setRequestProperty("Accept-Encoding", "identity");
      headers.forEach(connection::setRequestProperty);
      if (!login.isEmpty()) {
        connection.setRequestProperty("Authorization", "Basic " + login);
      }
      return new Reply(connection, connection.getResponseCode());
    } catch (MalformedURLException | IllegalArgumentException e) {
      throw malformed();
    } catch (IOException e) {
      throw StoreException.ofNetwork(e);
    }
  }

  /** A header's value; empty if there is none. */
  String header(String name) {
    return Objects.requireNonNullElse(connection.getHeaderField(name), "");
  }

  /** Throws unless the body is the file, or a part of it. */
  Reply requireContent() throws StoreException {
    if (status == HttpURLConnection.HTTP_OK || (isPartial() && range().matches())) {
      return this;
    }
    abort();
    Kind kind = Kind.ofStatus(status);
    throw new StoreException(
        kind, "the server answered " + status + (kind == Kind.OTHER ? "; check the URL" : ""));
  }

  boolean isPartial() {
    return status == HttpURLConnection.HTTP_PARTIAL;
  }

  private Matcher range() {
    return CONTENT_RANGE.matcher(header("Content-Range"));
  }

  /** Where in the file the body begins. */
  long offset() {
    Matcher range = range();
    return isPartial() && range.matches() ? Long.parseLong(range.group(1)) : 0;
  }

  /** The size of the whole file; -1 if the server does not tell. */
  long size() {
    Matcher range = range();
    if (isPartial() && range.matches()) {
      return range.group(2).equals("*") ? -1 : Long.parseLong(range.group(2));
    }
    return connection.getContentLengthLong();
  }

  /** Closing it early drops the connection. */
  InputStream body() throws IOException {
    return new FilterInputStream(connection.getInputStream()) {
      private long left = connection.getContentLengthLong();

      @Override
      public int read(byte[] buffer, int offset, int length) throws IOException {
        int count = super.read(buffer, offset, length);
        if (count < 0 && left > 0) {
          // The client takes a body that is cut short for a whole one.
          throw new EOFException();
        }
        left -= Math.max(count, 0);
        return count;
      }

      @Override
      public void close() throws IOException {
        if (left == 0) {
          super.close();
        } else {
          abort();
        }
      }
    };
  }

  void abort() {
    connection.disconnect();
  }
}
