package dev.waybill.files.format.json;

import dev.waybill.api.Texts;
import dev.waybill.api.type.DataType;
import dev.waybill.files.format.json.ScalarPlan.Takes;
import dev.waybill.files.format.typing.ColumnProfile;
import dev.waybill.sql.convert.CaseVariants;
import org.jspecify.annotations.Nullable;

/** Values whose type is for them to tell. The order in which they come makes no difference. */
final class InferredShape implements Shape {
  /** An object with more distinct keys than this is a map from keys to values. */
  static final int MOST_MEMBERS = 1_000;

  /** Few targets have types that nest deeper than this. */
  static final int DEEPEST_TYPE = 32;

  private final String path;
  private final int depth;
  private final Shapes shapes;

  private Kind kind = Kind.NULL;
  private @Nullable ColumnProfile scalars;
  private @Nullable Members members;
  private @Nullable Shape element;

  /** Why the values stay JSON, with the place that shows it. Once set, nothing undoes it. */
  private @Nullable String whyJson;

  private long whyOrigin;

  InferredShape(String path, int depth, Shapes shapes) {
    this.path = path;
    this.depth = depth;
    this.shapes = shapes;
  }

  @Override
  public void observe(Records records, int value, long origin) {
    if (whyJson != null) {
      return;
    }
    Kind found = records.kind(value);
    if (found == Kind.OTHER) {
      stayJson("it holds " + JsonBuffer.quote(records, value) + ", " + found.phrase, origin);
      return;
    }
    Kind both = kind.with(found);
    if (both == null) {
      stayJson("it holds " + found.phrase + " after " + kind.phrase, origin);
      return;
    }
    kind = both;
    if (!kind.isNested()) {
      observeScalar(records, value, origin);
    } else if (depth == DEEPEST_TYPE) {
      stayJson("it is nested more than " + DEEPEST_TYPE + " levels deep", origin);
    } else if (kind == Kind.ARRAY) {
      if (element == null) {
        element = shapes.of(path + "[]", depth + 1, null);
      }
      shapes.observeItems(element, records, value, origin);
    } else {
      if (members == null) {
        members = new Members(MOST_MEMBERS, key -> shapes.of(path + "." + key, depth + 1, null));
      }
      if (!members.observe(records, value, origin, shapes.rules())) {
        stayJson(
            "its objects have more than " + Texts.count(MOST_MEMBERS, "different key"), origin);
      }
    }
  }

  private void observeScalar(Records records, int value, long origin) {
    if (!kind.isJson() && kind != Kind.LONG && kind != Kind.DECIMAL) {
      return;
    }
    if (scalars == null) {
      scalars =
          kind == Kind.STRING
              ? shapes.rules().profileOfStrings(path)
              : shapes.rules().profile(path, null);
    }
    if (kind == Kind.DECIMAL) {
      scalars.expectDecimals();
    }

    shapes.observeScalar(scalars, records, value, origin, true);
  }

  private void stayJson(String why, long origin) {
    whyJson = why;
    whyOrigin = origin;
    shapes.release(size() - 1);
    scalars = null;
    members = null;
    element = null;
  }

  /** How many shapes this one is made of. */
  private int size() {
    int size = 1 + (element instanceof InferredShape inner ? inner.size() : 0);
    if (members != null) {
      size += members.shapes().stream().mapToInt(inner -> ((InferredShape) inner).size()).sum();
    }
    return size;
  }

  @Override
  public boolean needsEverything() {
    return (kind == Kind.STRING && scalars != null && scalars.needsEverything())
        || (element != null && element.needsEverything())
        || (members != null && members.shapes().stream().anyMatch(Shape::needsEverything));
  }

  @Override
  public ValuePlan plan(Planning planning) {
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
      return shapes.textPlan(path, Takes.JSON, kind, planning);
    }
    if (element != null) {
      return new ListPlan(element.plan(planning), null, shapes.rules());
    }
    if (members != null) {
      return members.shapes().isEmpty()
          ? shapes.textPlan(path, Takes.EMPTY_OBJECTS, kind, planning)
          : StructPlan.inferred(members, CaseVariants.NONE, path + ".", shapes.rules(), planning);
    }
    if (kind == Kind.BYTES) {
      return new BytesPlan();
    }
    if (kind.isBinary()) {
      Wanted stated =
          new Wanted(kind == Kind.DOUBLE ? DataType.DOUBLE : DataType.TIMESTAMPTZ, true);
      return shapes.scalarPlan(
          shapes.rules().profile(path, stated), Takes.ONE_KIND, kind, planning);
    }
    if (scalars == null) {
      return shapes.textPlan(path, Takes.ONE_KIND, kind, planning);
    }
    return shapes.scalarPlan(scalars, Takes.ONE_KIND, kind, planning);
  }
}
