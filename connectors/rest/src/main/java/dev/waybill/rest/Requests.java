package dev.waybill.rest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Place;
import dev.waybill.api.Texts;
import dev.waybill.api.net.Peer;
import dev.waybill.api.options.RestOptions;
import dev.waybill.api.storage.Retries;
import dev.waybill.api.storage.StoreException;
import dev.waybill.api.storage.StoreException.Kind;
import dev.waybill.files.web.Reply;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** Fetches replies whole, one at a time, and tries again where that may help. */
final class Requests {
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(15);
  private static final int MOST_RETRIES = 100;
  private static final int LARGEST_REPLY = 256 << 20;
  private static final int MEMORY_PER_REPLY = 8;
  private static final int ERROR_BYTES = 16 << 10;
  private static final int LONGEST_EXCERPT = 200;

  /**
   * A successful reply.
   *
   * @param uri where it came from, after redirects
   * @param headers by name, in any letter case
   * @param body null if the reply says that it has none
   */
  record Answer(URI uri, Map<String, List<String>> headers, @Nullable ByteBuffer body) {}

  private final RestCredentials credentials;

  private final Duration timeout;
  private final Retries retries;
  private final int largestReply;

  Requests(String name, RestCredentials credentials, RestOptions options, LoadContext context) {
    this.credentials = credentials;

    timeout = requireNonNullElse(options.timeout(), Peer.timeout());
    int most = requireNonNullElse(options.retries(), Retries.DEFAULT);
    if (timeout.toMillis() < 1 || timeout.toDays() > 0 || most < 0 || most > MOST_RETRIES) {
      throw RestSource.usage(
          "--http-timeout takes 1 to 86399 seconds, and --http-retries 0 to 100; choose within these");
    }
    retries = new Retries(name, most, context.cancellation());
    long memory = Math.min(context.memory(), Runtime.getRuntime().maxMemory());
    largestReply = (int) Math.min(LARGEST_REPLY, memory / MEMORY_PER_REPLY);
  }

  Answer get(URI uri, Place place) {
    return requireNonNull(fetch(uri, place, reply -> false));
  }

  /**
   * Gets a page that may lie past the last; null if the server turns it down.
   *
   * @param afterGap whether an earlier page may have failed, so that a busy server is waited for
   */
  @Nullable Answer getIfThere(URI uri, Place place, boolean afterGap) {
    return fetch(
        uri,
        place,
        reply ->
            reply.status() / 100 == 4
                && retryAfter(reply) == null
                && !(afterGap && Kind.ofStatus(reply.status()) == Kind.TRANSIENT));
  }

  private @Nullable Answer fetch(URI uri, Place place, Predicate<Reply> isPastTheEnd) {
    try {
      return retries
          .send("page " + place.number(), () -> attempt(uri, place, isPastTheEnd))
          .orElse(null);
    } catch (IOException e) {
      Kind kind = StoreException.ofNetwork(e).kind();
      String remedy =
          switch (kind) {
            case TRANSIENT -> "; load again later, or raise --http-retries or --http-timeout";
            case UNREACHABLE -> "; check the host and the port";
            default -> "";
          };
      throw new LoadException(
          kind == Kind.UNREACHABLE ? ErrorCode.CONNECTION_FAILED : ErrorCode.SOURCE_FAILED,
          place + ": " + e.getMessage() + remedy);
    }
  }

  private Optional<Answer> attempt(URI uri, Place place, Predicate<Reply> isPastTheEnd)
      throws StoreException {
    Reply reply = Reply.get(uri, credentials::headers, timeout);
    if (isPastTheEnd.test(reply)) {
      reply.connection().disconnect();
      return Optional.empty();
    }
    if (reply.status() / 100 != 2 || reply.status() == HttpURLConnection.HTTP_ACCEPTED) {
      throw refusal(reply, place);
    }
    byte[] body = body(reply, largestReply + 1);
    if (body.length > largestReply) {
      throw new LoadException(
          ErrorCode.LIMIT_EXCEEDED,
          "%s: the reply is longer than %s; ask for smaller pages, or raise --memory. A URL without rest: is read as a file, of any size"
              .formatted(place, Texts.count(largestReply, "byte")));
    }
    Map<String, List<String>> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    reply
        .connection()
        .getHeaderFields()
        .forEach(
            (name, values) ->
                // The status line has no name.
                headers
                    .computeIfAbsent(String.valueOf(name), first -> new ArrayList<>())
                    .addAll(values));
    boolean none = reply.status() == HttpURLConnection.HTTP_NO_CONTENT;
    return Optional.of(new Answer(reply.uri(), headers, none ? null : ByteBuffer.wrap(body)));
  }

  /** The unpacked body, up to a length. */
  private static byte[] body(Reply reply, int most) throws StoreException {
    try (InputStream in = reply.body()) {
      byte[] sent = in.readNBytes(most);
      if (sent.length == 0
          || sent.length == most
          || !reply.header("Content-Encoding").matches("(?i)(x-)?gzip")) {
        return sent;
      }
      try (InputStream unpacked = new GZIPInputStream(new ByteArrayInputStream(sent))) {
        return unpacked.readNBytes(most);
      }
    } catch (IOException e) {
      throw StoreException.ofNetwork(e);
    }
  }

  /** Returns a failure that may pass, and throws any other. */
  private StoreException refusal(Reply reply, Place place) {
    Duration wait = retryAfter(reply);
    Kind kind = Kind.ofStatus(reply.status());
    String answered = "the server answered " + reply.status() + complaint(reply);
    // Some APIs report their rate limit as 403.
    if (kind == Kind.TRANSIENT
        || (wait != null && reply.status() != HttpURLConnection.HTTP_UNAUTHORIZED)) {
      if (wait == null || wait.compareTo(LONGEST_WAIT) <= 0) {
        return new StoreException(
            Kind.TRANSIENT, answered, requireNonNullElse(wait, Duration.ZERO));
      }
      throw new LoadException(
          ErrorCode.SOURCE_FAILED,
          "%s: %s, and asks for a wait of %s; load again after that"
              .formatted(place, answered, Texts.count(wait.toMinutes(), "minute")));
    }
    if (kind == Kind.DENIED) {
      throw new LoadException(
          ErrorCode.ACCESS_DENIED,
          place
              + ": "
              + answered
              + (credentials.goTo(reply.uri())
                  ? "; give or check the credentials, with --token-env or --header-env"
                  : "; it is at another origin than the first URL, and so got no credentials. If it is to have them, load from its address"));
    }
    boolean first = place.number() == 1;
    throw new LoadException(
        kind == Kind.NO_OBJECT && first ? ErrorCode.SOURCE_NOT_FOUND : ErrorCode.SOURCE_FAILED,
        place
            + ": "
            + answered
            + (first
                ? "; check the URL"
                : "; if the page before was the last, name what says so with --more-pages"));
  }

  private String complaint(Reply reply) {
    String text;
    try {
      text = new String(body(reply, ERROR_BYTES), UTF_8).strip();
    } catch (StoreException e) {
      text = "";
    }
    return text.isEmpty() || text.startsWith("<") ? "" : " with " + excerpt(text, reply.uri());
  }

  /** Some of a server's text, fit for a message. */
  String excerpt(String text, URI asked) {
    String start = credentials.hide(Texts.shorten(text, ERROR_BYTES), asked);
    return Texts.printable(Texts.shorten(start.replaceAll("\\s+", " "), LONGEST_EXCERPT));
  }

  /** A date counts from the server's clock, which may differ from this machine's. */
  private static @Nullable Duration retryAfter(Reply reply) {
    String value = reply.header("Retry-After").strip();
    if (value.matches("\\d{1,12}(\\.\\d+)?")) {
      return Duration.ofMillis((long) Math.ceil(Double.parseDouble(value) * 1000));
    }
    long until = value.isEmpty() ? 0 : reply.connection().getHeaderFieldDate("Retry-After", 0);
    long now = reply.connection().getHeaderFieldDate("Date", System.currentTimeMillis());
    return until == 0 ? null : Duration.ofMillis(Math.max(0, until - now));
  }
}
