package dev.waybill.rest;

import dev.waybill.files.format.json.value.JsonSpan;
import java.net.URL;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * A value in a reply which shows that more pages follow. Without it, a paging option that is left
 * out or misspelled would load the first page and call that all.
 */
record PagingHint(ReplyPath path, JsonSpan value) {
  private static final int DEEPEST = 4;
  private static final Pattern COUNT = Pattern.compile("\\d{1,18}");
  private static final Pattern NO_LETTER = Pattern.compile("[^a-z]");
  private static final Pattern HEADER_PREFIX = Pattern.compile("(?i)^(x-)?(wp-|ms-|pagination-)?");
  private static final Pattern URL =
      Pattern.compile("(?is)(https?://|/|\\./|\\?).*|[\\w./-]+\\?\\S+=.*");

  // For the letters of the last key or two, in lower case.
  private static final Pattern NEXT =
      Pattern.compile(
          ".*next(page|records)?(url|uri|link|href|token|cursor|offset|number|id|key)?(after)?|.*continuation(token)?|.*scrollid");
  private static final Pattern CURSOR = Pattern.compile("cursor|after|offset|marker|pagetoken");
  private static final Pattern HAS_MORE =
      Pattern.compile("(has)?(more|next)(pages?|items|results|records|rows|data|available)?");
  private static final Pattern MORE =
      Pattern.compile(
          HAS_MORE + "|(is)?(truncated|partial)|incomplete(results)?|.*limitexceeded|exceeded.*");
  private static final Pattern IS_LAST = Pattern.compile("(is)?last(page)?|endof(stream|results)");
  private static final Pattern LAST = Pattern.compile(IS_LAST + "|done");
  private static final Pattern PAGES =
      Pattern.compile("(total)?(num|nb|numberof)?pages|(total)?pages?count|lastpage");

  /**
   * Made only of words for counting and for records, so that a sum such as a total price is not.
   */
  private static final Pattern TOTAL =
      Pattern.compile(
          "hits|matches|results|records|totalsize"
              + "|(?=.*(total|count|found|matched|filtered)|(num(ber)?+|nb).)(?!(item|row)total$)"
              + "(total|count|found|matched|matching|filtered|num(ber)?|nb|of|all|full|available|estimated|odata"
              + "|(record|row|result|item|hit|element|object|doc|document)s?|entry|entries|match(es)?){1,6}");

  /** Names that suggest paging. */
  private static final Pattern OF_PAGING =
      Pattern.compile(
          ".*(next|after|cursor|(?<!dis)continu|resume|token|bookmark|marker|scroll|paging|pagination"
              + "|more|exceed|trunc|remain|incomplete).*|(last|start|page).*key|last(seen)?id");

  /** Paths that have such a word for another reason. */
  private static final Pattern NOT_OF_PAGING =
      Pattern.compile(
          ".*(prev(?!iew)|quota|ratelimit|credits|nextupdate|moreinfo|(sync|access|csrf)token).*|.*tokens");

  private static final Pattern PAGE_SIZE =
      Pattern.compile("limit|perpage|pagesize|itemsperpage|maxresults");

  /**
   * A value beside the records.
   *
   * @param name the letters of its key, after those of a key such as {@code next} above it
   */
  private record Member(ReplyPath path, String name, JsonSpan value) {
    boolean isScalar() {
      return !value.isObject() && !value.isArray() && !value.isNull();
    }

    /** -1 if it is no count. */
    long count() {
      return isScalar() && COUNT.matcher(value.text()).matches()
          ? Long.parseLong(value.text())
          : -1;
    }

    boolean is(Pattern names) {
      return names.matcher(name).matches();
    }

    boolean has(String text) {
      return isScalar() && value.text().equals(text);
    }
  }

  /** The sign of more pages, a URL if there is one; null if the reply shows none. */
  static @Nullable PagingHint in(Page page) {
    List<PagingHint> found = all(page);
    return found.stream()
        .filter(PagingHint::isUrl)
        .findFirst()
        .orElse(found.isEmpty() ? null : found.get(0));
  }

  /** A flag that says outright that more pages follow; null if the reply has none. */
  static @Nullable PagingHint flagIn(Page page) {
    return all(page).stream()
        .filter(sign -> sign.value.text().matches("true|false"))
        .findFirst()
        .orElse(null);
  }

  /** The name of a header which shows that a first page is not the only one; null if none does. */
  static @Nullable String headerOf(Page page) {
    return page.headers().keySet().stream()
        .filter(
            header ->
                showsMore(nameOfHeader(header), valueOfHeader(page, header), page.records().size()))
        .findFirst()
        .orElse(null);
  }

  /** How many records the API says that all its pages have, if that is more than this one has. */
  static OptionalLong totalIn(Page page) {
    return counts(page, TOTAL).filter(total -> total > page.records().size()).min();
  }

  /** How many pages the API says that it has, if that is more than one. */
  static OptionalLong pagesIn(Page page) {
    return counts(page, PAGES).filter(pages -> pages > 1).min();
  }

  private static LongStream counts(Page page, Pattern name) {
    // This runs for every page, so the cheap test of the value comes before that of the name.
    LongStream inReply =
        members(page).stream()
            .filter(member -> member.count() >= 0 && member.is(name))
            .mapToLong(Member::count);
    LongStream inHeaders =
        page.headers().keySet().stream()
            .filter(header -> COUNT.matcher(valueOfHeader(page, header)).matches())
            .filter(header -> name.matcher(nameOfHeader(header)).matches())
            .mapToLong(header -> Long.parseLong(valueOfHeader(page, header)));
    return LongStream.concat(inReply, inHeaders);
  }

  /** Whether a reply says outright that no page follows it. */
  static boolean saysEnd(Page page) {
    return members(page).stream().anyMatch(PagingHint::saysEnd);
  }

  private static boolean saysEnd(Member member) {
    if (member.value.isObject()) {
      return false;
    }
    return LAST.matcher(member.name).matches()
        ? member.value.text().equals("true")
        : ReplyPath.isBlank(member.value)
            && (MORE.matcher(member.name).matches() || NEXT.matcher(member.name).matches())
            && !member.name.startsWith("incomplete");
  }

  /** Whether a flag such as {@code has_more} says that a cursor beside it leads to nothing. */
  private static boolean deniesMore(List<Member> members) {
    return members.stream()
        .anyMatch(
            member ->
                (member.is(HAS_MORE) && member.has("false"))
                    || (member.is(IS_LAST) && member.has("true")));
  }

  /**
   * A value of a lone page that may be a sign: one whose name suggests paging, or a page size that
   * the records fill. Null if there is none.
   */
  static @Nullable ReplyPath doubtIn(Page page) {
    List<Member> members = members(page);
    boolean denied = deniesMore(members);
    boolean whole = saysEnd(page) || members.stream().anyMatch(PagingHint::countsAllPages);
    return members.stream()
        .filter(
            member ->
                member.is(PAGE_SIZE)
                    ? !whole && member.count() > 0 && member.count() == page.records().size()
                    : suggestsPaging(member) && (!denied || member.has("true")))
        .map(Member::path)
        .findFirst()
        .orElse(null);
  }

  /** A count that is not called a total may be that of the page. */
  private static boolean countsAllPages(Member member) {
    return member.count() >= 0
        && (member.is(PAGES) || (member.is(TOTAL) && member.name.contains("total")));
  }

  private static boolean suggestsPaging(Member member) {
    return member.is(OF_PAGING)
        && !NOT_OF_PAGING.matcher(letters(member.path.text())).matches()
        && !isGroup(member)
        && isSet(member.value);
  }

  /** An object that groups the values for paging is judged by those. */
  private static boolean isGroup(Member member) {
    return member.value.isObject()
        && (member.name.matches(".*(paging|pagination)(info|meta|metadata)?")
            || member.value.members().keySet().stream()
                .anyMatch(key -> OF_PAGING.matcher(letters(key)).matches()));
  }

  private static boolean isSet(JsonSpan value) {
    return value.isObject()
        ? value.members().values().stream().anyMatch(inner -> !ReplyPath.isBlank(inner))
        : !ReplyPath.isBlank(value) && !value.text().matches("0|-1");
  }

  private static String nameOfHeader(String header) {
    return header.equalsIgnoreCase("Content-Range")
        ? "total"
        : letters(HEADER_PREFIX.matcher(header).replaceFirst(""));
  }

  /** Of a range such as {@code 0-24/319}, the total. */
  private static String valueOfHeader(Page page, String header) {
    String value = String.join(",", page.header(header)).strip();
    return header.equalsIgnoreCase("Content-Range") && !value.startsWith("bytes")
        ? value.substring(value.indexOf('/') + 1)
        : value;
  }

  static String letters(String key) {
    return NO_LETTER.matcher(key.toLowerCase(Locale.ROOT)).replaceAll("");
  }

  private static List<PagingHint> all(Page page) {
    List<Member> members = members(page);
    boolean denied = deniesMore(members);
    List<PagingHint> signs = new ArrayList<>();
    for (Member member : members) {
      if (member.isScalar() && showsMore(member.name, member.value.text(), page.records().size())) {
        PagingHint sign = new PagingHint(member.path, member.value);
        boolean isCursor =
            (member.is(NEXT) || member.is(CURSOR)) && !member.has("true") && !sign.isUrl();
        if (!(denied && isCursor)) {
          signs.add(sign);
        }
      }
    }
    return signs;
  }

  private static List<Member> members(Page page) {
    List<Member> found = new ArrayList<>();
    search(page, page.reply(), "", "", 0, found);
    return found;
  }

  private static void search(
      Page page, JsonSpan value, String path, String name, int depth, List<Member> found) {
    if (value.equals(page.holder()) || depth > DEEPEST) {
      return;
    }
    if (depth > 0) {
      found.add(new Member(new ReplyPath(path), name, value));
    }
    value
        .members()
        .forEach(
            (key, member) -> {
              String inner =
                  name.equals("total") && key.equals("value")
                      ? name
                      : (name.equals("next") ? name : "") + letters(key);
              search(
                  page, member, path.isEmpty() ? key : path + "." + key, inner, depth + 1, found);
            });
  }

  private static boolean showsMore(String name, String text, int records) {
    if (text.equals("true") || text.equals("false")) {
      return (text.equals("true") ? MORE : LAST).matcher(name).matches();
    }
    boolean counts = text.matches("-?\\d{1,18}");
    if (counts && (PAGES.matcher(name).matches() || TOTAL.matcher(name).matches())) {
      return Long.parseLong(text) > (PAGES.matcher(name).matches() ? 1 : records);
    }
    return counts
        ? NEXT.matcher(name).matches() && Long.parseLong(text) > 0
        : !text.isEmpty() && (NEXT.matcher(name).matches() || CURSOR.matcher(name).matches());
  }

  /** Whether this is a link that can be followed. A token in base 64 may start with a slash too. */
  boolean isUrl() {
    return value.isString()
        && URL.matcher(value.text()).matches()
        && path.text().matches("(?is).*next(?!.*(token|cursor|key|after)).*");
  }
}
