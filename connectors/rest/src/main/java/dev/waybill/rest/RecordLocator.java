package dev.waybill.rest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Place;
import dev.waybill.api.Texts;
import dev.waybill.files.format.Bytes;
import dev.waybill.files.format.json.value.BadRecordException;
import dev.waybill.files.format.json.value.JsonPath;
import dev.waybill.files.format.json.value.JsonSpan;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the records in each reply, and tells a page without any from an error with status 200. */
final class RecordLocator {
  private static final List<String> ERRORS = List.of("error", "errors");
  private static final List<String> VERDICTS = List.of("ok", "success");
  private static final List<String> STATUSES = List.of("status", "code", "errcode", "error_code");
  private static final List<String> MESSAGES =
      List.of("message", "msg", "detail", "error_description");
  private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);
  private static final int MOST_KEYS_SHOWN = 10;

  private final Requests requests;
  private final Charset encoding;
  private final @Nullable String endpoint;
  private @Nullable ReplyPath path;

  // Of the first reply that had records.
  private Set<String> soundKeys = Set.of();
  private @Nullable List<String> soundStatus;

  /**
   * @param endpoint the last part of the URL's path, which often names the records too
   */
  RecordLocator(
      Requests requests,
      @Nullable String path,
      @Nullable String endpoint,
      @Nullable Charset encoding) {
    this.requests = requests;
    this.path = path == null ? null : new ReplyPath(path);
    this.endpoint = endpoint;
    this.encoding = requireNonNullElse(encoding, UTF_8);
  }

  /** Where the records are; null until a reply has shown it. */
  @Nullable ReplyPath path() {
    return path;
  }

  Page open(Requests.Answer answer, Place place) {
    ByteBuffer body = answer.body();
    JsonSpan reply =
        parse(body == null ? "null".getBytes(UTF_8) : decode(body, place), answer.uri(), place);
    Page bare = new Page(place, answer.uri(), answer.headers(), reply, null, body == null);
    // Null may stand for an empty array, but not for the object around one.
    if (reply.isNull() && (body == null || soundKeys.isEmpty())) {
      return bare;
    }
    JsonSpan holder = path == null ? null : path.find(reply);
    refuseError(bare, holder);
    if (path == null) {
      path = choosePath(bare);
      holder = path.find(reply);
    }
    Page page = new Page(place, answer.uri(), answer.headers(), reply, holder, false);
    // Some APIs leave an empty array out. Such a reply has nothing that a sound one did not have.
    boolean sound =
        holder == null
            ? reply.isObject()
                && soundKeys.containsAll(reply.members().keySet())
                && messages(reply).isEmpty()
            : holder.isArray() || holder.isNull() || (holder.isObject() && page.isFirst());
    if (!sound
        || (page.records().isEmpty()
            && soundStatus != null
            && !soundStatus.equals(status(reply)))) {
      throw page.failure(
          ErrorCode.SOURCE_FAILED,
          "the reply has no records at %s, but %s; %s"
              .formatted(
                  path,
                  describe(page),
                  page.isFirst() ? "check the URL and --records" : "load again later"));
    }
    if (soundStatus == null && !page.records().isEmpty()) {
      soundKeys = Set.copyOf(reply.members().keySet());
      soundStatus = status(reply);
    }
    return page;
  }

  private byte[] decode(ByteBuffer body, Place place) {
    try {
      CharBuffer text = encoding.newDecoder().decode(body);
      if (!encoding.equals(UTF_8)) {
        return text.toString().getBytes(UTF_8);
      }
      byte[] checked = new byte[body.limit()];
      body.get(0, checked);
      return checked;
    } catch (CharacterCodingException e) {
      throw new LoadException(
          ErrorCode.MALFORMED_INPUT,
          "%s: the reply is not valid %s; name its encoding with --encoding"
              .formatted(place, encoding.name()));
    }
  }

  private JsonSpan parse(byte[] text, URI uri, Place place) {
    int from = Bytes.startsWith(text, 0, text.length, BYTE_ORDER_MARK) ? BYTE_ORDER_MARK.length : 0;
    try {
      return JsonSpan.parse(text, from, text.length);
    } catch (BadRecordException e) {
      String start = new String(text, from, Math.min(text.length - from, 100), UTF_8).strip();
      String problem =
          start.startsWith("<")
              ? "HTML or XML, not JSON; check the URL and the credentials, or ask for JSON with --http-header Accept=TYPE"
              : e.fault() == BadRecordException.Fault.UNFINISHED
                  ? "cut short; load again"
                  : requests.excerpt(e.reason(), uri)
                      + "; check the URL. JSON Lines are read as a file, without rest:";
      throw new LoadException(ErrorCode.MALFORMED_INPUT, place + ": the reply is " + problem);
    }
  }

  /** Records beside an error are only a part of the page. */
  private void refuseError(Page page, @Nullable JsonSpan holder) {
    Map<String, JsonSpan> members = page.reply().members();
    List<String> complaints = new ArrayList<>();
    for (String key : ERRORS) {
      JsonSpan value = members.get(key);
      if (value != null
          && !value.equals(holder)
          && !ReplyPath.isBlank(value)
          && !value.text().equals("0")) {
        complaints.add(value.text());
      }
    }
    for (String key : VERDICTS) {
      JsonSpan value = members.get(key);
      if (value != null && value.text().equals("false")) {
        complaints.add(key + " is false");
      }
    }
    JsonSpan status = members.get("status");
    if (status != null
        && !page.reply().equals(holder)
        && status.text().matches("(?i)error|fail(ed|ure)?")) {
      complaints.add("status is " + status.text());
    }
    if (!complaints.isEmpty()) {
      complaints.addAll(messages(page.reply()));
      throw page.failure(
          ErrorCode.SOURCE_FAILED,
          "the reply reports an error: %s; check the request, or load again later"
              .formatted(requests.excerpt(String.join(", ", complaints), page.uri())));
    }
  }

  private ReplyPath choosePath(Page page) {
    if (page.reply().isArray()) {
      return ReplyPath.WHOLE;
    }
    List<String> arrays = new ArrayList<>();
    page.reply()
        .members()
        .forEach(
            (key, value) -> {
              if (value.isArray()
                  && (JsonPath.isUsualForRecords(key) || key.equalsIgnoreCase(endpoint))) {
                arrays.add(key);
              }
            });
    if (arrays.size() != 1) {
      throw page.failure(
          ErrorCode.INVALID_OPTION,
          "cannot tell where the records are in the reply, which is %s; name their array with --records PATH, or load the reply as one row with --records '.'"
              .formatted(describe(page)));
    }
    return new ReplyPath(arrays.get(0));
  }

  /** Shows no value but a message, for others may be tokens. */
  private String describe(Page page) {
    JsonSpan reply = page.reply();
    if (!reply.isObject()) {
      return reply.isArray() ? "an array" : requests.excerpt(reply.text(), page.uri());
    }
    List<String> said = new ArrayList<>(status(reply));
    said.addAll(messages(reply));
    return "an object with the keys "
        + reply.members().keySet().stream()
            .limit(MOST_KEYS_SHOWN)
            .map(Texts::quote)
            .collect(joining(", "))
        + (said.isEmpty()
            ? ""
            : " that says " + requests.excerpt(String.join(", ", said), page.uri()));
  }

  private static List<String> status(JsonSpan reply) {
    return texts(reply, STATUSES);
  }

  private static List<String> messages(JsonSpan reply) {
    return texts(reply, MESSAGES);
  }

  private static List<String> texts(JsonSpan reply, List<String> keys) {
    List<String> texts = new ArrayList<>();
    for (String key : keys) {
      JsonSpan value = reply.members().get(key);
      if (value != null && !value.isObject() && !ReplyPath.isBlank(value)) {
        texts.add(value.text());
      }
    }
    return texts;
  }
}
