package dev.waybill.files.format.json.plan;

import dev.waybill.files.format.json.value.JsonRecords;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The keys that objects in one place have had, in the order in which they first appeared. */
final class MemberProfiles {
  private final Map<String, ValueProfile> byKey = new LinkedHashMap<>();
  private final int limit;
  private final Function<String, ValueProfile> newProfile;

  private int widest;

  MemberProfiles(int limit, Function<String, ValueProfile> newProfile) {
    this.limit = limit;
    this.newProfile = newProfile;
  }

  /** Returns false if the object would take the number of keys past the limit. */
  boolean observe(JsonRecords records, int object, long origin, ScalarRules rules) {
    int end = records.after(object);
    int count = 0;
    for (int member = object + 1; member < end; member = records.after(member)) {
      widest = Math.max(widest, ++count);
      ValueProfile profile = byKey.get(records.key(member));
      if (profile == null) {
        if (byKey.size() == limit) {
          return false;
        }
        profile = add(records.key(member));
      }
      if (!rules.isNull(records, member)) {
        profile.observe(records, member, origin);
      }
    }
    return true;
  }

  void observeNumbers(JsonRecords records, int object, long origin) {
    int end = records.after(object);
    for (int member = object + 1; member < end; member = records.after(member)) {
      ValueProfile profile = byKey.get(records.key(member));
      if (profile != null) {
        profile.observeNumbers(records, member, origin);
      }
    }
  }

  boolean isLikelyToWiden() {
    return byKey.values().stream().anyMatch(ValueProfile::isLikelyToWiden);
  }

  ValueProfile add(String key) {
    return byKey.computeIfAbsent(key, newProfile);
  }

  /** Whether the keys are many, and no object has more than a tenth of them. */
  boolean areSparse() {
    return byKey.size() > Math.max(InferredProfile.MOST_MEMBERS, 10 * widest);
  }

  void remove(String key) {
    byKey.remove(key);
  }

  boolean holdsNothing(String key) {
    return byKey.get(key) instanceof InferredProfile profile && profile.isEmpty();
  }

  /** The profiles whose types are open. */
  List<InferredProfile> inferred() {
    return byKey.values().stream()
        .filter(InferredProfile.class::isInstance)
        .map(InferredProfile.class::cast)
        .toList();
  }

  List<String> keys() {
    return List.copyOf(byKey.keySet());
  }

  Collection<ValueProfile> profiles() {
    return byKey.values();
  }
}
