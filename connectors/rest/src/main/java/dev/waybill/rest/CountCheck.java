package dev.waybill.rest;

import dev.waybill.api.Texts;
import org.jspecify.annotations.Nullable;

/** Compares what has come with the API's own counts. Not thread-safe. */
final class CountCheck {
  private final RequestedRange window;
  private long records;
  private long pages;

  /** What the API has said; 0 if it has not. */
  private long promisedRecords;

  private long promisedPages;

  CountCheck(RequestedRange window) {
    this.window = window;
  }

  void add(Page page) {
    records += page.records().size();
    if (!page.records().isEmpty()) {
      pages = page.place().number();
    }
    if (window.fromTheStart() && promisedRecords == 0) {
      promisedRecords = PagingHint.totalIn(page).orElse(0);
    }
    if (window.fromTheStart() && window.skipped() == 0 && promisedPages == 0) {
      promisedPages = PagingHint.pagesIn(page).orElse(0);
    }
  }

  /** Takes the last page's counts if they are lower, as records may have been removed. */
  void endWith(Page last) {
    promisedRecords = Math.min(promisedRecords, PagingHint.totalIn(last).orElse(promisedRecords));
    promisedPages = Math.min(promisedPages, PagingHint.pagesIn(last).orElse(promisedPages));
  }

  long records() {
    return records;
  }

  /** Whether the API has a count, and that many have come. */
  boolean areReached() {
    return (promisedRecords > 0 || promisedPages > 0) && missing() == null;
  }

  /** What is missing so far of what the URL asks for; null if nothing is known to be. */
  @Nullable String shortfall() {
    return records == window.top() ? null : missing();
  }

  private @Nullable String missing() {
    long passed = window.skipped() + records;
    if (passed < promisedRecords) {
      return ended(promisedRecords, passed, "record");
    }
    return promisedRecords == 0 && pages < promisedPages
        ? ended(promisedPages, pages, "page")
        : null;
  }

  private static String ended(long promised, long came, String noun) {
    return "the API counts %s, but its pages ended after %s"
        .formatted(Texts.count(promised, noun), Texts.count(came, noun));
  }
}
