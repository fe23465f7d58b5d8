package dev.waybill.rest;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Place;
import dev.waybill.api.Texts;
import dev.waybill.api.options.RestOptions;
import dev.waybill.api.source.Origins;
import dev.waybill.api.source.SourceRequest;
import dev.waybill.files.format.json.value.JsonSpan;
import java.net.URI;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Fetches an endpoint's pages, each once, and stops paging that would never end. Not thread-safe.
 */
final class PageFetcher {
  private static final int MOST_EMPTY_PAGES = 1_000;

  private final String name;
  private final Requests requests;
  private final RecordLocator envelopes;
  private final Paging paging;
  private final boolean findsRecords;
  private final CycleDetector addresses = new CycleDetector();
  private final CycleDetector contents = new CycleDetector();
  private @Nullable URI next;
  private long fetched;
  private int emptyPages;

  /**
   * @param name for messages
   */
  PageFetcher(String name, RestAddress first, Requests requests, SourceRequest request) {
    this.name = name;
    this.requests = requests;
    RestOptions options = request.rest();
    String records = recordsPath(request);
    envelopes =
        new RecordLocator(requests, records, first.lastSegment(), request.fileOptions().encoding());
    paging = new Paging(name, options, first);
    findsRecords = records == null;
    next = first.uri();
  }

  /** Records are numbered through all pages. */
  Origins origins() {
    return new Origins(List.of(name), "record");
  }

  /** Null if the user gave none, in the options of web APIs or in those of files. */
  static @Nullable String recordsPath(SourceRequest request) {
    String own = request.rest().records();
    return own != null ? own : request.fileOptions().records();
  }

  /** The records of the next page that has any; none after the last. */
  List<JsonSpan> next() {
    while (next != null) {
      URI uri = next;
      Place place = new Place(name, "page", ++fetched);
      if (addresses.isRepeat(uri)) {
        throw loop(place, "has the address of an earlier one");
      }
      List<JsonSpan> records = fetch(uri, place);
      if (!records.isEmpty()) {
        if (contents.isRepeat(digest(records))) {
          throw loop(place, "has the records of an earlier one");
        }
        emptyPages = 0;
        return records;
      }
      if (++emptyPages > MOST_EMPTY_PAGES) {
        throw loop(place, "follows " + Texts.count(MOST_EMPTY_PAGES, "empty page"));
      }
    }
    return List.of();
  }

  /** Gets a page's records, and moves on to the next. */
  private List<JsonSpan> fetch(URI uri, Place place) {
    Requests.Answer answer =
        paging.isConfirming()
            ? requests.getIfThere(uri, place, paging.hasGap())
            : requests.get(uri, place);
    if (answer == null) {
      next = paging.end();
      return List.of();
    }
    try {
      Page page = envelopes.open(answer, place);
      next = paging.after(page, uri);
      return page.records();
    } catch (JsonSpan.RepeatedKeyException e) {
      throw new LoadException(
          ErrorCode.MALFORMED_INPUT,
          place
              + ": a key stands twice in an object that may say which page follows; have the API corrected, or load the first page alone with --single-page",
          e);
    }
  }

  private static ByteBuffer digest(List<JsonSpan> records) {
    try {
      MessageDigest digest = MessageDigest.getInstance("SHA-256");
      records.forEach(record -> digest.update(record.bytes()));
      return ByteBuffer.wrap(digest.digest());
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  private static LoadException loop(Place place, String sign) {
    return new LoadException(
        ErrorCode.SOURCE_FAILED,
        "%s: the paging goes round in a loop, for this page %s; check the name of the paging parameter, or name what marks the last page with --more-pages"
            .formatted(place, sign));
  }

  /** What the user should know once every page has been fetched. */
  Optional<String> notice() {
    return Optional.ofNullable(paging.shortfall());
  }

  List<String> decisions() {
    ReplyPath path = envelopes.path();
    boolean chosen = findsRecords && path != null && !path.equals(ReplyPath.WHOLE);
    return Stream.of(chosen ? "the records are at " + path : null, paging.decision())
        .filter(Objects::nonNull)
        .toList();
  }
}
