package dev.waybill.cli.pipeline;

import dev.waybill.api.Place;
import java.util.List;

/** A step that holds loads, which commit together. */
public record SharedSnapshot(String name, Place place) {
  static final String KEY = "snapshot";

  /** The keys that it gives all its loads. */
  static final List<String> SHARED_KEYS = List.of("to", "data-path", "author", "message");
}
