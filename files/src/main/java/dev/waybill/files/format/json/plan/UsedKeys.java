package dev.waybill.files.format.json.plan;

import dev.waybill.api.type.UniqueNames;
import java.io.Serializable;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The keys whose values a load has a use for.
 *
 * @param names folded; null for all
 */
record UsedKeys(@Nullable Set<String> names) implements Serializable {
  static final UsedKeys ALL = new UsedKeys(null);

  /** An empty key counts, as its column goes by another name. */
  boolean include(String key) {
    return names == null || key.isEmpty() || names.contains(UniqueNames.fold(key));
  }
}
