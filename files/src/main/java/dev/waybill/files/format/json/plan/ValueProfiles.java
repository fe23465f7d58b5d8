package dev.waybill.files.format.json.plan;

import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.files.format.json.plan.ScalarPlan.Takes;
import dev.waybill.files.format.json.plan.ValueProfile.Planning;
import dev.waybill.files.format.json.value.JsonRecords;
import dev.waybill.files.format.json.value.ValueKind;
import dev.waybill.files.format.typing.ColumnPlan;
import dev.waybill.files.format.typing.ColumnProfile;
import dev.waybill.sql.convert.CaseVariants;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes the profiles of one table, and keeps count of them. */
final class ValueProfiles {
  private final ScalarRules rules;
  private int count;

  ValueProfiles(ScalarRules rules) {
    this.rules = rules;
  }

  ScalarRules rules() {
    return rules;
  }

  int count() {
    return count;
  }

  void release(int profiles) {
    count -= profiles;
  }

  ValueProfile of(String path, int depth, @Nullable RequiredType wanted) {
    count++;
    if (wanted == null) {
      return new InferredProfile(path, depth, this);
    }
    DataType type = wanted.type();
    return switch (type.kind()) {
      case JSON, VARIANT, UNION, TUPLE -> new Verbatim(path);
      case LIST, ARRAY ->
          new Collection(of(path + "[]", depth + 1, wanted.part(type.element())), type);
      case MAP ->
          new Collection(
              of(path + "[]", depth + 1, wanted.part(type.members().get(1).type())), type);
      case STRUCT -> new Struct(path, depth, wanted);
      default -> new Scalar(rules.profile(path, wanted));
    };
  }

  void observeItems(ValueProfile item, JsonRecords records, int container, long origin) {
    int end = records.after(container);
    for (int value = container + 1; value < end; value = records.after(value)) {
      if (!rules.isNull(records, value)) {
        item.observe(records, value, origin);
      }
    }
  }

  void observeScalar(
      ColumnProfile profile, JsonRecords records, int value, long origin, boolean inferred) {
    byte[] bytes = records.bytes(value);
    if (rules.isCanonical(records.form(value), inferred)) {
      profile.observeCanonical(bytes, records.from(value), records.to(value), origin);
    } else {
      profile.observe(bytes, records.from(value), records.to(value), origin);
    }
  }

  ScalarPlan scalarPlan(ColumnProfile profile, Takes takes, ValueKind kind, Planning planning) {
    ColumnPlan plan = profile.decide(planning.seen(), planning.origins());
    planning.decisions().addAll(plan.decisions());
    planning.notices().addAll(plan.notices());
    return new ScalarPlan(plan, takes, kind, rules);
  }

  ScalarPlan textPlan(String path, Takes takes, ValueKind kind, Planning planning) {
    return scalarPlan(rules.profile(path, RequiredType.TEXT), takes, kind, planning);
  }

  /** Values that are wanted as JSON. */
  private final class Verbatim implements ValueProfile {
    private final String path;

    Verbatim(String path) {
      this.path = path;
    }

    @Override
    public void observe(JsonRecords records, int value, long origin) {}

    @Override
    public boolean needsEverything() {
      return false;
    }

    @Override
    public ValuePlan plan(Planning planning) {
      return textPlan(path, Takes.JSON, ValueKind.NULL, planning);
    }
  }

  /** Values that are wanted as numbers, dates, text or the like. */
  private final class Scalar implements ValueProfile {
    private final ColumnProfile profile;

    Scalar(ColumnProfile profile) {
      this.profile = profile;
    }

    @Override
    public void observe(JsonRecords records, int value, long origin) {
      if (!records.kind(value).isNested()) {
        observeScalar(profile, records, value, origin, false);
      }
    }

    @Override
    public boolean needsEverything() {
      return profile.needsEverything();
    }

    @Override
    public ValuePlan plan(Planning planning) {
      return scalarPlan(profile, Takes.ANY_KIND, ValueKind.NULL, planning);
    }
  }

  /** Values that are wanted as lists or maps. */
  private final class Collection implements ValueProfile {
    private final ValueProfile item;
    private final DataType type;

    Collection(ValueProfile item, DataType type) {
      this.item = item;
      this.type = type;
    }

    @Override
    public void observe(JsonRecords records, int value, long origin) {
      if (records.kind(value) == ListPlan.kindFor(type)) {
        observeItems(item, records, value, origin);
      }
    }

    @Override
    public boolean needsEverything() {
      return item.needsEverything();
    }

    @Override
    public ValuePlan plan(Planning planning) {
      return new ListPlan(item.plan(planning), type, rules);
    }
  }

  /** Values that are wanted as structs, whose members keys name in any letter case. */
  private final class Struct implements ValueProfile {
    private final List<String> names;
    private final CaseVariants caseVariants;
    private final Map<String, ValueProfile> byName = new LinkedHashMap<>();

    Struct(String path, int depth, RequiredType wanted) {
      names = wanted.type().members().stream().map(Column::name).toList();
      caseVariants = new CaseVariants(names);
      for (Column member : wanted.type().members()) {
        byName.put(
            UniqueNames.fold(member.name()),
            of(path + "." + member.name(), depth + 1, wanted.part(member.type())));
      }
    }

    @Override
    public void observe(JsonRecords records, int value, long origin) {
      int end = records.kind(value) == ValueKind.OBJECT ? records.after(value) : value;
      for (int member = value + 1; member < end; member = records.after(member)) {
        ValueProfile profile =
            byName.get(UniqueNames.fold(caseVariants.nameOf(records.key(member))));
        if (profile != null && !rules.isNull(records, member)) {
          profile.observe(records, member, origin);
        }
      }
    }

    @Override
    public boolean needsEverything() {
      return byName.values().stream().anyMatch(ValueProfile::needsEverything);
    }

    @Override
    public ValuePlan plan(Planning planning) {
      return StructPlan.wanted(
          names, byName.values().stream().map(member -> member.plan(planning)).toList(), rules);
    }
  }
}
