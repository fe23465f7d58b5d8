package dev.waybill.files.format.json;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The keys that objects in one place have had, in the order in which they first appeared. */
final class Members {
  private final Map<String, Shape> byKey = new LinkedHashMap<>();
  private final int limit;
  private final Function<String, Shape> newShape;

  Members(int limit, Function<String, Shape> newShape) {
    this.limit = limit;
    this.newShape = newShape;
  }

  /** Returns false if the object would take the number of keys past the limit. */
  boolean observe(Records records, int object, long origin, ScalarRules rules) {
    int end = records.after(object);
    for (int member = object + 1; member < end; member = records.after(member)) {
      Shape shape = byKey.get(records.key(member));
      if (shape == null) {
        if (byKey.size() == limit) {
          return false;
        }
        shape = add(records.key(member));
      }
      if (!rules.isNull(records, member)) {
        shape.observe(records, member, origin);
      }
    }
    return true;
  }

  Shape add(String key) {
    return byKey.computeIfAbsent(key, newShape);
  }

  List<String> keys() {
    return List.copyOf(byKey.keySet());
  }

  Collection<Shape> shapes() {
    return byKey.values();
  }
}
