package dev.waybill.files.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.ServerUrl;
import dev.waybill.api.net.Peer;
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
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A server's reply to GET, after its redirects. Of the JDK's two clients, only this one times out
 * while it reads a body.
 */
public record Reply(URI uri, HttpURLConnection connection, int status) {
  private static final int MOST_REDIRECTS = 10;
  private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);
  private static final Pattern TO_ESCAPE =
      Pattern.compile("[^\\w.~:/?#@!$&'()*+,;=%-]|%(?!\\p{XDigit}{2})");
  private static final Pattern AUTHORITY = Pattern.compile("^(?:\\w+:)?//[^/?#]*");
  private static final Pattern CONTENT_RANGE =
      Pattern.compile("bytes (\\d{1,18})-\\d+/(\\d{1,18}|\\*)");

  static Reply get(StoreUrl url, Map<String, String> headers) throws StoreException {
    URI first = uri(url.canonical() + (url.query().isEmpty() ? "" : "?" + url.query()));
    Map<String, String> withLogin = new HashMap<>(headers);
    withLogin.putAll(login(url.bucket()));
    return get(first, at -> isSameOrigin(at, first) ? withLogin : headers, Peer.timeout());
  }

  /**
   * Sends the request, and one for each redirect.
   *
   * @param headers those for each address, so that credentials can stay with their origin
   */
  public static Reply get(URI first, Function<URI, Map<String, String>> headers, Duration timeout)
      throws StoreException {
    URI at = first;
    for (int redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
      Reply reply = send(at, headers.apply(at), timeout);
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
  public static URI redirect(URI from, String location) throws StoreException {
    URI to = from.resolve(uri(location.startsWith("?") ? from.getRawPath() + location : location));
    if (!"https".equalsIgnoreCase(to.getScheme())
        && !(from.getScheme().equalsIgnoreCase("http")
            && "http".equalsIgnoreCase(to.getScheme()))) {
      throw new StoreException(
          Kind.OTHER,
          "the server leads to an address that is not HTTPS; if that is safe, load from that address");
    }
    return to;
  }

  /** Escapes what a browser would: spaces and letters beyond ASCII. */
  public static URI uri(String text) throws StoreException {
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

  /** Whether two addresses have one scheme, host and port. */
  public static boolean isSameOrigin(URI one, URI other) {
    return origin(one).equals(origin(other));
  }

  private static String origin(URI uri) {
    // URI knows no host whose name has an underscore.
    String server = String.valueOf(uri.getRawAuthority()).replaceFirst(".*@", "");
    String usualPort = "https".equalsIgnoreCase(uri.getScheme()) ? ":443$" : ":80$";
    return (uri.getScheme() + "://" + server.replaceFirst(usualPort, "")).toLowerCase(Locale.ROOT);
  }

  /** The header for the user and password in a URL's authority, if it has any. */
  public static Map<String, String> login(String authority) {
    int at = authority.lastIndexOf('@');
    if (at < 0) {
      return Map.of();
    }
    String user = ServerUrl.decode(authority.substring(0, at));
    byte[] login = (user.contains(":") ? user : user + ":").getBytes(UTF_8);
    return Map.of("Authorization", "Basic " + Base64.getEncoder().encodeToString(login));
  }

  private static Reply send(URI uri, Map<String, String> headers, Duration timeout)
      throws StoreException {
    if (uri.getRawAuthority() == null || uri.getPort() > 0xFFFF) {
      throw malformed();
    }
    try {
      HttpURLConnection connection = (HttpURLConnection) uri.toURL().openConnection();
      connection.setInstanceFollowRedirects(false);
      connection.setUseCaches(false);
      connection.setConnectTimeout((int) StoreClient.CONNECT_TIMEOUT.toMillis());
      connection.setReadTimeout((int) timeout.toMillis());
      connection.setRequestProperty("User-Agent", "Waybill");
      connection.setRequestProperty("Accept", "*/*");
      // Offsets count the stored bytes.
      connection.setRequestProperty("Accept-Encoding", "identity");
      headers.forEach(connection::setRequestProperty);
      return new Reply(uri, connection, connection.getResponseCode());
    } catch (MalformedURLException | IllegalArgumentException e) {
      throw malformed();
    } catch (IOException e) {
      throw StoreException.ofNetwork(e);
    }
  }

  /** A header's value; empty if there is none. */
  public String header(String name) {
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
  public InputStream body() throws IOException {
    InputStream body =
        status < HttpURLConnection.HTTP_BAD_REQUEST
            ? connection.getInputStream()
            : Objects.requireNonNullElseGet(
                connection.getErrorStream(), InputStream::nullInputStream);
    return new FilterInputStream(body) {
      private long left = connection.getContentLengthLong();

      @Override
      public int read(byte[] buffer, int offset, int length) throws IOException {
        int count = super.read(buffer, offset, length);
        if (count < 0 && left > 0) {
          // The client takes a body that is cut short for a whole one.
          throw new EOFException();
        }
        left = count < 0 ? 0 : left - count;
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

  /** Leaves out the address, which may hold a secret. */
  @Override
  public String toString() {
    return "Reply " + status;
  }

  void abort() {
    connection.disconnect();
  }
}
