package dev.waybill.rest;

import dev.waybill.engine.format.json.JsonSpan;
import java.net.URL;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A value in a reply which shows that more pages follow. Without it, a paging option that is left
 * out or misspelled would load the first page and call that all.
 */
record MoreSign(ReplyPath path, JsonSpan value) {
  private static final int DEEPEST = 4;
  private static final Pattern URL =
      Pattern.compile("(?is)(https?://|/|\\./|\\?).*|[\\w./-]+\\?\\S+=.*");

  // For the letters of the last key or two, in lower case.
  private static final Pattern NEXT =
      Pattern.compile(
          ".*next(page|records)?(url|uri|link|href|token|cursor|offset|number|id|key)?(after)?|.*continuation(token)?|.*scrollid");
  private static final Pattern CURSOR = Pattern.compile("cursor|after|offset|marker|pagetoken");
  private static final Pattern MORE =
      Pattern.compile(
          "(has)?(more|next)(pages?|items|results|records|rows|data|available)?|(is)?(truncated|partial)|incomplete(results)?|.*limitexceeded|exceeded.*");
  private static final Pattern LAST =
      Pattern.compile("(is)?last(page)?|done|endof(stream|results)");
  private static final Pattern PAGES = Pattern.compile("(total|num|nb)?pages|pagecount|lastpage");
  private static final Pattern TOTAL =
      Pattern.compile(
          "(odata)?count|total(count|results|items|records|rows|hits|size|elements|entries|value)?|nbhits|numfound|numbermatched");

  /** Names of numbers, arrays and objects that may have to do with paging. */
  private static final Pattern OF_PAGING =
      Pattern.compile(
          ".*(next|after|cursor|continu|resume).*|(remain|more).*|last(?!modified|updated).+");

  private static final Pattern PAGE_SIZE =
      Pattern.compile("limit|perpage|pagesize|itemsperpage|maxresults");

  /** Names of flags and texts that describe a reply, whatever their value. */
  private static final Pattern OF_THE_REPLY =
      Pattern.compile(
          "ok|success|result|status|code|state|cached?|(is)?first(page)?|(is)?complete|(has)?prev.*|before|self|(odata)?context"
              + "|kind|object|etag|name|title|description|message|msg|query|sort|order|source|format|locale|language|currency|units?"
              + "|.*(type|version|synctoken|deltalink|fieldname|zone)|(request|trace|correlation)id");

  /** A date or a sentence, which no token looks like. */
  private static final Pattern PROSE = Pattern.compile("(?s)\\d{4}-\\d\\d-\\d\\d.*|.* .*");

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
      return isScalar() && value.text().matches("\\d{1,18}") ? Long.parseLong(value.text()) : -1;
    }
  }

  /** The sign of more pages, a URL if there is one; null if the reply shows none. */
  static @Nullable MoreSign in(Page page) {
    List<MoreSign> found = all(page);
    return found.stream()
        .filter(MoreSign::isUrl)
        .findFirst()
        .orElse(found.isEmpty() ? null : found.get(0));
  }

  /** A flag that says outright that more pages follow; null if the reply has none. */
  static @Nullable MoreSign flagIn(Page page) {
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
    Stream<String> inReply =
        members(page).stream()
            .filter(member -> member.isScalar() && name.matcher(member.name).matches())
            .map(member -> member.value.text());
    Stream<String> inHeaders =
        page.headers().keySet().stream()
            .filter(header -> name.matcher(nameOfHeader(header)).matches())
            .map(header -> valueOfHeader(page, header));
    return Stream.concat(inReply, inHeaders)
        .filter(text -> text.matches("\\d{1,18}"))
        .mapToLong(Long::parseLong);
  }

  /** Whether a reply says outright that no page follows it. */
  static boolean saysEnd(Page page) {
    return members(page).stream().anyMatch(MoreSign::saysEnd);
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

  /**
   * A value of a lone page that may be a sign under a name that is not known here: a flag that is
   * set, a token, or a page size that the records fill. Null if there is none, or if the reply says
   * that it has all records.
   */
  static @Nullable ReplyPath doubtIn(Page page) {
    int records = page.records().size();
    List<Member> members = members(page);
    // A plain count may be that of the page.
    boolean counted =
        members.stream()
            .anyMatch(
                member ->
                    member.count() >= 0
                        && !member.name.equals("count")
                        && (TOTAL.matcher(member.name).matches()
                            || PAGES.matcher(member.name).matches()));
    return counted || saysEnd(page)
        ? null
        : members.stream()
            .filter(member -> isDoubtful(member, records))
            .map(Member::path)
            .findFirst()
            .orElse(null);
  }

  private static boolean isDoubtful(Member member, int records) {
    JsonSpan value = member.value;
    if (ReplyPath.isBlank(value) || member.count() == 0) {
      return false;
    }
    if (PAGE_SIZE.matcher(member.name).matches()) {
      return member.count() == records;
    }
    if (!value.isString() && !value.text().equals("true")) {
      return OF_PAGING.matcher(member.name).matches();
    }
    if (OF_THE_REPLY.matcher(member.name).matches() || member.name.equals("count")) {
      return false;
    }
    // A time may be the place to go on from.
    return !PROSE.matcher(value.text()).matches()
        || member.name.matches(".*(next|after|cursor|continu|resume|until).*");
  }

  private static String nameOfHeader(String header) {
    return header.equalsIgnoreCase("Content-Range")
        ? "total"
        : letters(header.replaceFirst("(?i)^(x-)?(wp-|ms-|pagination-)?", ""));
  }

  /** Of a range such as {@code 0-24/319}, the total. */
  private static String valueOfHeader(Page page, String header) {
    String value = String.join(",", page.header(header)).strip();
    return header.equalsIgnoreCase("Content-Range") && !value.startsWith("bytes")
        ? value.substring(value.indexOf('/') + 1)
        : value;
  }

  private static String letters(String key) {
    return key.toLowerCase(Locale.ROOT).replaceAll("[^a-z]", "");
  }

  private static List<MoreSign> all(Page page) {
    return members(page).stream()
        .filter(
            member ->
                member.isScalar()
                    && showsMore(member.name, member.value.text(), page.records().size()))
        .map(member -> new MoreSign(member.path, member.value))
        .toList();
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
              boolean joins = name.equals("next") || (name + key).equals("totalvalue");
              String inner = joins ? name + letters(key) : letters(key);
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
