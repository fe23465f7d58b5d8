package dev.waybill.rest;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.ServerUrl;
import dev.waybill.api.options.RestOptions;
import java.util.regex.Pattern;

/**
 * The part of an API's records that the first URL asks for.
 *
 * @param skipped how many records it passes over
 * @param fromTheStart false if it passes over an unknown number
 * @param top after how many records it asks the links to end; -1 if it does not
 */
record RequestedRange(long skipped, boolean fromTheStart, long top) {
  // For the letters of a parameter's name, in lower case.
  private static final Pattern OFFSET = Pattern.compile("(page)?offset|skip|startat");
  private static final Pattern POSITION =
      Pattern.compile("p|(current)?page(number|num|no|index)?|start(index|row)?|from");
  private static final Pattern CURSOR =
      Pattern.compile(
          "(page)?cursor|(page|next|nextpage|skip|continuation)token|(page|start|starting)?after"
              + "|marker|bookmark|continue");

  static RequestedRange of(RestAddress first, RestOptions options) {
    RestOptions.PageToken token = options.pageToken();
    long skipped = 0;
    boolean fromTheStart = true;
    long top = -1;
    for (String name : first.parameterNames()) {
      String letters = PagingHint.letters(name);
      String value = ServerUrl.decode(requireNonNullElse(first.parameter(name), ""));
      long number = value.matches("\\d{1,15}") ? Long.parseLong(value) : -1;
      boolean isCursorSet = !value.matches("|0|\\*");
      if (name.equals(options.pageOffset())) {
        skipped = number;
      } else if (name.equals(options.pageNumber())) {
        fromTheStart &= number <= 1;
      } else if ((token != null && name.equals(token.parameter()))
          || CURSOR.matcher(letters).matches()) {
        fromTheStart &= !isCursorSet;
      } else if (OFFSET.matcher(letters).matches()) {
        skipped = Math.max(skipped, number);
        fromTheStart &= number >= 0 || !isCursorSet;
      } else if (POSITION.matcher(letters).matches()) {
        fromTheStart &= number <= 1;
      } else if (letters.equals("top") && !Paging.isCounted(options)) {
        top = number;
      }
    }
    return new RequestedRange(skipped, fromTheStart, top);
  }
}
