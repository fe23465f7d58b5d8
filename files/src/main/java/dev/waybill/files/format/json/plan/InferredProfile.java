package dev.waybill.files.format.json.plan;

import dev.waybill.api.Texts;
import dev.waybill.api.type.DataType;
import dev.waybill.files.format.json.plan.ScalarPlan.Takes;
import dev.waybill.files.format.json.value.JsonBuffer;
import dev.waybill.files.format.json.value.JsonRecords;
import dev.waybill.files.format.json.value.ValueKind;
import dev.waybill.files.format.typing.ColumnProfile;
import dev.waybill.sql.convert.CaseVariants;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Infers a type from the values. The order in which they come makes no difference. */
public final class InferredProfile implements ValueProfile {
  /** An object with more distinct keys than this is a map from keys to values. */
  public static final int MOST_MEMBERS = 1_000;

  /** Few targets have types that nest deeper than this. */
  public static final int DEEPEST_TYPE = 32;

  private final String path;
  private final int depth;
  private final ValueProfiles profiles;

  private ValueKind kind = ValueKind.NULL;
  private @Nullable ColumnProfile scalars;
  private @Nullable MemberProfiles members;
  private @Nullable ValueProfile element;

  /** Why the values stay JSON, with the place that shows it. Once set, nothing undoes it. */
  private @Nullable String whyJson;

  private long whyOrigin;

  /** Whether a notice about all columns tells of that. */
  private boolean isTold;

  // The first string such as NA, whose meaning the other values decide.
  private byte @Nullable [] mark;
  private long markOrigin;

  private long lastOrigin;

  InferredProfile(String path, int depth, ValueProfiles profiles) {
    this.path = path;
    this.depth = depth;
    this.profiles = profiles;
  }

  @Override
  public void observe(JsonRecords records, int value, long origin) {
    if (whyJson != null) {
      return;
    }
    ValueKind found = records.kind(value);
    if (found == ValueKind.OTHER) {
      stayJson("it holds " + JsonBuffer.quote(records, value) + ", " + found.phrase, origin);
      return;
    }
    if (found == ValueKind.STRING && profiles.rules().isMissingMark(records, value)) {
      if (mark == null) {
        mark = Arrays.copyOfRange(records.bytes(value), records.from(value), records.to(value));
        markOrigin = origin;
      }
      return;
    }
    lastOrigin = origin;
    ValueKind both = kind.with(found);
    if (both == null) {
      stayJson("it holds " + found.phrase + " after " + kind.phrase, origin);
      return;
    }
    kind = both;
    if (!kind.isNested()) {
      observeScalar(records, value, origin);
    } else if (depth == DEEPEST_TYPE) {
      stayJson("it is nested more than " + DEEPEST_TYPE + " levels deep", origin);
    } else if (kind == ValueKind.ARRAY) {
      if (element == null) {
        element = profiles.of(path + "[]", depth + 1, null);
      }
      profiles.observeItems(element, records, value, origin);
    } else {
      if (members == null) {
        members =
            new MemberProfiles(MOST_MEMBERS, key -> profiles.of(path + "." + key, depth + 1, null));
      }
      if (!members.observe(records, value, origin, profiles.rules())) {
        stayJson(
            "its objects have more than " + Texts.count(MOST_MEMBERS, "different key"), origin);
      }
    }
  }

  private void observeScalar(JsonRecords records, int value, long origin) {
    if (!kind.isJson() && kind != ValueKind.LONG && kind != ValueKind.DECIMAL) {
      return;
    }
    if (scalars == null) {
      scalars =
          kind == ValueKind.STRING
              ? profiles.rules().profileOfStrings(path)
              : profiles.rules().profile(path, null);
    }
    if (kind == ValueKind.STRING && profiles.rules().rulesOutDates(records, value)) {
      scalars = profiles.rules().profile(path, RequiredType.TEXT);
    }
    if (kind == ValueKind.DECIMAL) {
      scalars.expectDecimals();
    }

    profiles.observeScalar(scalars, records, value, origin, true);
  }

  private void stayJson(String why, long origin) {
    whyJson = why;
    whyOrigin = origin;
    profiles.release(size() - 1);
    scalars = null;
    members = null;
    element = null;
  }

  static boolean takesMarks(ValueKind kind) {
    return kind == ValueKind.NUMBER || kind == ValueKind.BOOLEAN;
  }

  /** Gives up the innermost values whose keys, at all depths, are too many for one type. */
  void limitSize() {
    if (element instanceof InferredProfile inner) {
      inner.limitSize();
    }
    if (members != null) {
      members.profiles().forEach(inner -> ((InferredProfile) inner).limitSize());
      if (size() > MOST_MEMBERS + 1) {
        stayJson(
            "its objects have more than "
                + Texts.count(MOST_MEMBERS, "different key")
                + " at all depths",
            lastOrigin);
      }
    }
  }

  /** Has nested values stay JSON, for a reason that the caller tells. */
  void keepAsJson() {
    if (size() > 1) {
      stayJson("", lastOrigin);
      isTold = true;
    }
  }

  /** Whether all values so far are null, or objects without a member. */
  boolean isEmpty() {
    return (kind == ValueKind.NULL || (members != null && members.profiles().isEmpty()))
        && mark == null
        && whyJson == null;
  }

  /** Shows the first mark to the values' profile, now that their kind is known. */
  private void settleMark(byte[] text) {
    if (kind == ValueKind.NULL) {
      kind = ValueKind.STRING;
      scalars = profiles.rules().profileOfStrings(path);
    }
    if (scalars != null && (kind == ValueKind.STRING || takesMarks(kind))) {
      scalars.observe(text, 0, text.length, markOrigin);
    } else {
      stayJson("it holds a string beside " + kind.phrase, markOrigin);
    }
  }

  /** How many profiles this one is made of. */
  int size() {
    int size = 1 + (element instanceof InferredProfile inner ? inner.size() : 0);
    if (members != null) {
      size += members.profiles().stream().mapToInt(inner -> ((InferredProfile) inner).size()).sum();
    }
    return size;
  }

  @Override
  public boolean needsEverything() {
    return (kind == ValueKind.STRING && scalars != null && scalars.needsEverything())
        || (element != null && element.needsEverything())
        || (members != null && members.profiles().stream().anyMatch(ValueProfile::needsEverything));
  }

  @Override
  public boolean isLikelyToWiden() {
    return (scalars != null && scalars.isLikelyToWiden())
        || (element != null && element.isLikelyToWiden())
        || (members != null && members.isLikelyToWiden());
  }

  @Override
  public void observeNumbers(JsonRecords records, int value, long origin) {
    if (records.kind(value) != kind || profiles.rules().isNull(records, value)) {
      return;
    }
    if (kind == ValueKind.NUMBER) {
      observe(records, value, origin);
    } else if (members != null) {
      members.observeNumbers(records, value, origin);
    } else if (element != null) {
      for (int item = value + 1; item < records.after(value); item = records.after(item)) {
        element.observeNumbers(records, item, origin);
      }
    }
  }

  @Override
  public ValuePlan plan(Planning planning) {
    if (mark != null && whyJson == null) {
      settleMark(mark);
    }
    if (isTold) {
      return profiles.textPlan(path, Takes.JSON, kind, planning);
    }
    if (whyJson != null) {
      planning
          .notices()
          .add(
              "column "
                  + Texts.quote(path)
                  + " stays JSON: "
                  + whyJson
                  + " ("
                  + planning.origins().place(whyOrigin)
                  + "); to choose another type, pass --type");
      return profiles.textPlan(path, Takes.JSON, kind, planning);
    }
    if (element != null) {
      return new ListPlan(element.plan(planning), null, profiles.rules());
    }
    if (members != null) {
      return members.profiles().isEmpty()
          ? profiles.textPlan(path, Takes.EMPTY_OBJECTS, kind, planning)
          : StructPlan.inferred(
              members, UsedKeys.ALL, CaseVariants.NONE, path + ".", profiles.rules(), planning);
    }
    if (kind == ValueKind.BYTES) {
      return new BytesPlan();
    }
    if (kind.isBinary()) {
      RequiredType stated =
          new RequiredType(kind == ValueKind.DOUBLE ? DataType.DOUBLE : DataType.TIMESTAMPTZ, true);
      return profiles.scalarPlan(
          profiles.rules().profile(path, stated), Takes.ONE_KIND, kind, planning);
    }
    if (scalars == null) {
      return profiles.textPlan(path, Takes.ONE_KIND, kind, planning);
    }
    return profiles.scalarPlan(scalars, Takes.ONE_KIND, kind, planning);
  }
}
