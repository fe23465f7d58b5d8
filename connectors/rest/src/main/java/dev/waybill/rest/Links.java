package dev.waybill.rest;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.files.format.json.value.JsonSpan;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads links that are named by their relation: in Link headers (RFC 8288), or in a list in the
 * reply.
 */
final class Links {
  /** A target, or one of its parameters. Both may hold commas and semicolons. */
  private static final Pattern PART =
      Pattern.compile(
          "<([^>]*)>|;\\s*([\\w*-]+)\\s*=\\s*(?:\"((?:[^\"\\\\]++|\\\\.)*+)\"|([^;,]*))");

  private Links() {}

  /** The next page in a list such as {@code "links": [{"rel": "next", "href": ...}]}, if any. */
  static @Nullable String nextInReply(Page page) {
    JsonSpan list = member(page.reply(), "links", "link", "_links");
    if (list == null || !list.isArray() || list.equals(page.holder())) {
      return null;
    }
    for (JsonSpan link : list.items()) {
      JsonSpan relation = member(link, "rel", "relation");
      JsonSpan target = member(link, "href", "url", "uri");
      if (relation != null
          && target != null
          && target.isString()
          && relation.text().equalsIgnoreCase("next")) {
        return target.text();
      }
    }
    return null;
  }

  private static @Nullable JsonSpan member(JsonSpan object, String... names) {
    return Stream.of(names)
        .map(object.members()::get)
        .filter(value -> !ReplyPath.isBlank(value))
        .findFirst()
        .orElse(null);
  }

  /** The next page in the Link headers, if any. */
  static @Nullable String nextInHeader(Page page) {
    for (String header : page.header("Link")) {
      String target = null;
      for (Matcher part = PART.matcher(header); part.find(); ) {
        if (part.group(1) != null) {
          target = part.group(1);
        } else if (part.group(2).equalsIgnoreCase("rel")
            && requireNonNullElse(part.group(3), part.group(4))
                .matches("(?i)(.*\\s)?next(\\s.*)?")) {
          return target;
        }
      }
    }
    return null;
  }
}
