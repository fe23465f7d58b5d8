package dev.waybill.rest;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.options.RestOptions;
import dev.waybill.api.storage.StoreException;
import dev.waybill.files.format.json.value.JsonSpan;
import dev.waybill.files.web.Reply;
import java.net.URI;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says which page comes after each. Not thread-safe. */
final class Paging {
  private static final String OPTIONS = "--next-url, --page-token, --page-offset or --page-number";

  /** How many pages are tried after one without its array, before that is taken for the end. */
  private static final int MOST_PROBES = 10;

  private final String name;
  private final RestOptions options;
  private final RestAddress first;
  private final @Nullable ReplyPath morePages;
  private @Nullable ReplyPath nextUrl;
  private @Nullable String linksFrom;
  private boolean foundNoLink;
  private final CountCheck totals;
  private int lastSize = 1;

  /** How many pages have been asked for beyond an empty one that seems to be the end. */
  private int probes;

  /** The first page without its array: the end, or a failure if a later page has one. */
  private @Nullable Page gap;

  Paging(String name, RestOptions options, RestAddress first) {
    this.name = name;
    this.options = options;
    this.first = first;
    morePages = options.morePages() == null ? null : new ReplyPath(options.morePages());
    nextUrl = options.nextUrl() == null ? null : new ReplyPath(options.nextUrl());
    totals = new CountCheck(RequestedRange.of(first, options));
  }

  /** Whether a page's address is worked out, without the help of the page before it. */
  static boolean isCounted(RestOptions options) {
    return options.pageOffset() != null || options.pageNumber() != null;
  }

  static void validate(RestOptions options, RestAddress first) {
    long ways =
        Stream.of(
                options.nextUrl(), options.pageToken(), options.pageOffset(), options.pageNumber())
            .filter(Objects::nonNull)
            .count();
    if (ways + (options.singlePage() ? 1 : 0) > 1) {
      throw RestSource.usage("an API pages in one way; give only one of --single-page, " + OPTIONS);
    }
    if (options.pageNumber() != null && first.parameter(options.pageNumber()) == null) {
      // A guess of 1 would lose the first page of an API that counts from 0.
      throw RestSource.usage(
          "--page-number does not know the first page's number; add %1$s=1 to the URL, or %1$s=0 if the API counts from 0"
              .formatted(Texts.printable(options.pageNumber())));
    }
    Stream.of(options.pageOffset(), options.pageNumber())
        .filter(Objects::nonNull)
        .forEach(name -> start(first, name));
  }

  private static long start(RestAddress first, String parameter) {
    String value = requireNonNullElse(first.parameter(parameter), "0");
    if (!value.matches("\\d{1,15}")) {
      throw RestSource.usage(
          "the URL's parameter %s is no whole number; for a cursor, use --page-token"
              .formatted(Texts.quote(parameter)));
    }
    return Long.parseLong(value);
  }

  /** The page after this one; null if it is the last. */
  @Nullable URI after(Page page, URI asked) {
    if (options.singlePage()) {
      return null;
    }
    watchForGap(page);
    if (isConfirming() && page.records().isEmpty()) {
      return page.lacksRecords() && probes < MOST_PROBES && isInDoubt(page) ? beyond(page) : end();
    }
    probes = 0;
    totals.add(page);
    lastSize = page.records().isEmpty() ? lastSize : page.records().size();
    boolean last = morePages != null && saysLast(page, morePages);
    URI next = last ? null : find(page);
    // An empty page that leads to itself is how a feed says that it has nothing more for now.
    if (next != null && !(next.equals(asked) && page.records().isEmpty())) {
      return next;
    }
    if (!last) {
      refuseEarlyEnd(page, next != null);
    }
    // Where pages are counted, a record that is removed moves another onto a page already read.
    if (!isCounted(options)) {
      totals.endWith(page);
    }
    return isInDoubt(page) ? beyond(page) : end();
  }

  /** Whether the page at hand is asked for only to confirm the end, so that it need not exist. */
  boolean isConfirming() {
    return probes > 0;
  }

  /** Whether a page has come without its array, and so may have been a failure. */
  boolean hasGap() {
    return gap != null;
  }

  private void refuseEarlyEnd(Page page, boolean leadsToItself) {
    PagingHint flag = PagingHint.flagIn(page);
    if (flag != null || (morePages != null && !page.records().isEmpty() && !leadsToItself)) {
      throw page.failure(
          ErrorCode.SOURCE_FAILED,
          "%s says that more pages follow, but the reply leads to none; check %s. Where numbered pages may be empty, give --more-pages"
              .formatted(flag == null ? morePages : flag.path(), OPTIONS));
    }
  }

  /** Whether a page is taken for the last only because it is empty. */
  private boolean isInDoubt(Page page) {
    boolean mayBeGap =
        page.lacksRecords() || (options.pageNumber() != null && page.records().isEmpty());
    return mayBeGap
        && !options.allowEarlyEnd()
        && (!page.isFirst() || isCounted(options))
        && !omitsArrayAndToken(page)
        && !totals.areReached()
        && !PagingHint.saysEnd(page)
        && Stream.of(morePages, nextUrl, tokenPath())
            .noneMatch(path -> path != null && isSpelledOut(path, page));
  }

  /** An API that leaves out whatever is empty ends its tokens with a page such as {@code {}}. */
  private boolean omitsArrayAndToken(Page page) {
    return options.pageToken() != null && page.holder() == null && page.reply().isObject();
  }

  private @Nullable ReplyPath tokenPath() {
    return options.pageToken() == null ? null : new ReplyPath(options.pageToken().path());
  }

  /** A path below null records also gives null, which does not prove that the pages have ended. */
  private static boolean isSpelledOut(ReplyPath path, Page page) {
    JsonSpan value = path.find(page.reply());
    return value != null && !value.equals(page.holder());
  }

  /** The page after one that is in doubt, where it can be told without that one's help. */
  private URI beyond(Page page) {
    probes++;
    if (options.pageNumber() != null) {
      return counted(options.pageNumber(), page.place().number());
    }
    if (options.pageOffset() != null) {
      return counted(options.pageOffset(), totals.records() + (long) probes * lastSize);
    }
    throw page.failure(
        ErrorCode.MALFORMED_INPUT,
        "the reply has no array of records, and does not say that the pages have ended; load again, or add --allow-early-end if this API ends so");
  }

  /** If a later page has its array, even an empty one, the page without it was a failure. */
  private void watchForGap(Page page) {
    if (page.lacksRecords()) {
      gap = gap == null && !options.allowEarlyEnd() ? page : gap;
    } else if (gap != null && !page.noContent()) {
      throw gap.failure(
          ErrorCode.MALFORMED_INPUT,
          "the reply has no array of records, though page %d has one; load again%s"
              .formatted(
                  page.place().number(),
                  isConfirming()
                      ? ""
                      : ", or add --allow-early-end if this API sends its empty pages so"));
    }
  }

  /** Refuses an end that comes before the API's own count. */
  @Nullable URI end() {
    String shortfall = totals.shortfall();
    if (shortfall != null && !options.allowEarlyEnd()) {
      throw new LoadException(
          ErrorCode.COUNT_MISMATCH,
          "%s: %s; load again if records were removed meanwhile. If it caps what one query gives, load parts with narrower filters. If its count is an estimate, add --allow-early-end"
              .formatted(name, shortfall));
    }
    return null;
  }

  /** After the last page, what the API counts beyond it; null if nothing. */
  @Nullable String shortfall() {
    return totals.shortfall();
  }

  private static boolean saysLast(Page page, ReplyPath flag) {
    JsonSpan more = flag.find(page.reply());
    if (more == null && page.isFirst() && !page.records().isEmpty()) {
      throw page.failure(
          ErrorCode.INVALID_OPTION,
          "the reply has nothing at %s; check --more-pages".formatted(flag));
    }
    return more == null || ReplyPath.isBlank(more) || more.text().equals("0");
  }

  private @Nullable URI find(Page page) {
    // A server may cap the size of pages, so only an empty one ends them.
    if (options.pageOffset() != null) {
      return page.records().isEmpty() ? null : counted(options.pageOffset(), totals.records());
    }
    if (options.pageNumber() != null) {
      return page.records().isEmpty() && morePages == null
          ? null
          : counted(options.pageNumber(), page.place().number());
    }
    RestOptions.PageToken token = options.pageToken();
    if (token != null) {
      String value = valueAt(new ReplyPath(token.path()), page);
      return value == null ? null : first.with(token.parameter(), value).uri();
    }
    String link = nextUrl != null ? valueAt(nextUrl, page) : givenLink(page);
    try {
      return link == null ? null : Reply.redirect(page.uri(), link);
    } catch (StoreException e) {
      throw page.failure(
          ErrorCode.SOURCE_FAILED, "the next link cannot be followed: " + e.getMessage());
    }
  }

  private URI counted(String parameter, long passed) {
    return first.with(parameter, Long.toString(start(first, parameter) + passed)).uri();
  }

  private static @Nullable String valueAt(ReplyPath path, Page page) {
    JsonSpan value = path.find(page.reply());
    if (value == null || ReplyPath.isBlank(value)) {
      PagingHint more =
          value == null && page.isFirst() && !page.records().isEmpty() ? PagingHint.in(page) : null;
      if (more != null) {
        throw page.failure(
            ErrorCode.INVALID_OPTION,
            "the reply has nothing at %s, yet %s shows that more pages follow; correct the path"
                .formatted(path, more.path()));
      }
      return null;
    }
    if (value.isObject() || value.isArray()) {
      throw page.failure(
          ErrorCode.INVALID_OPTION,
          "the value at %s is no string or number; name one inside it".formatted(path));
    }
    return value.text();
  }

  /** The link that is named as the next, or else one that the first reply has in a usual place. */
  private @Nullable String givenLink(Page page) {
    String inHeader = Links.nextInHeader(page);
    String link = inHeader != null ? inHeader : Links.nextInReply(page);
    if (link != null) {
      linksFrom = inHeader != null ? "the Link header" : "the reply's list of links";
    }
    if (linksFrom != null) {
      return link;
    }
    PagingHint more = PagingHint.in(page);
    if (more == null || !more.isUrl()) {
      String header = PagingHint.headerOf(page);
      ReplyPath sign = more != null ? more.path() : PagingHint.doubtIn(page);
      if (sign == null && header == null) {
        foundNoLink = true;
        return null;
      }
      throw page.failure(
          ErrorCode.INVALID_OPTION,
          "%s shows that more pages may follow; say how to get them with %s, or load this one alone with --single-page"
              .formatted(
                  sign != null ? sign : "the header " + Texts.printable(String.valueOf(header)),
                  OPTIONS));
    }
    nextUrl = more.path();
    return more.value().text();
  }

  /**
   * For the waybill: how pages were found without an option; null if there is nothing to report.
   */
  @Nullable String decision() {
    if (foundNoLink) {
      return "read one page, as the reply shows no sign of more; if there are more, give "
          + OPTIONS;
    }
    if (linksFrom != null) {
      return "pages follow " + linksFrom;
    }
    return nextUrl != null && options.nextUrl() == null
        ? "pages follow the link at " + nextUrl
        : null;
  }
}
