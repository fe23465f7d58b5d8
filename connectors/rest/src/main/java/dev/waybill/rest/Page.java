package dev.waybill.rest;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Place;
import dev.waybill.files.format.json.value.JsonSpan;
import java.net.URI;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One reply, and the records in it.
 *
 * @param uri where it came from, after redirects
 * @param headers by name, in any letter case
 * @param holder the value in {@code reply} that is, or holds, the records; null if there is none
 * @param noContent whether the status says that there is no body
 */
record Page(
    Place place,
    URI uri,
    Map<String, List<String>> headers,
    JsonSpan reply,
    @Nullable JsonSpan holder,
    boolean noContent) {
  List<JsonSpan> records() {
    if (holder == null || holder.isNull()) {
      return List.of();
    }
    return holder.isArray() ? holder.items() : List.of(holder);
  }

  /** Whether the reply has null, or nothing, in place of its records, as a failure may have too. */
  boolean lacksRecords() {
    return (holder == null || holder.isNull()) && !noContent;
  }

  List<String> header(String name) {
    return headers.getOrDefault(name, List.of());
  }

  boolean isFirst() {
    return place.number() == 1;
  }

  LoadException failure(ErrorCode code, String problem) {
    return new LoadException(code, place + ": " + problem);
  }

  @Override
  public String toString() {
    return place.toString();
  }
}
