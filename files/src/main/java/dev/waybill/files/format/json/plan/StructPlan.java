package dev.waybill.files.format.json.plan;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.Texts;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.files.format.json.plan.ValueProfile.Planning;
import dev.waybill.files.format.json.value.JsonRecords;
import dev.waybill.files.format.json.value.ValueKind;
import dev.waybill.files.format.union.AbsentMarks;
import dev.waybill.sql.convert.CaseVariants;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.complex.StructVector;

/** Objects as structs, or as the rows of the table. */
final class StructPlan implements ValuePlan {
  // In place of a member's position.
  private static final int UNKNOWN = -1;
  private static final int UNUSED = -2;
  private static final int FLATTENED = -3;

  private final List<ValuePlan> members;
  private final UsedKeys used;
  private final DataType type;
  private final boolean inferred;
  private final CaseVariants caseVariants;
  private final ScalarRules rules;
  private final Map<String, Integer> positions = new HashMap<>();

  /** By the name of each flattened object, the positions of its members. */
  private final Map<String, List<Integer>> flattened = new HashMap<>();

  private StructPlan(
      List<String> keys,
      List<String> names,
      List<ValuePlan> members,
      UsedKeys used,
      boolean inferred,
      ScalarRules rules) {
    this.members = members;
    this.used = used;
    this.inferred = inferred;
    caseVariants = inferred ? CaseVariants.NONE : new CaseVariants(names);
    this.rules = rules;
    type =
        DataType.struct(
            IntStream.range(0, names.size())
                .mapToObj(i -> Column.of(names.get(i), members.get(i).type()))
                .toList());
    for (int i = 0; i < keys.size(); i++) {
      positions.put(lookedUp(keys.get(i)), i);
    }
  }

  /**
   * A member for each key in use, and at least one. Keys that a database would take for the same
   * get distinct names.
   */
  static StructPlan inferred(
      MemberProfiles seen,
      UsedKeys used,
      CaseVariants existing,
      String prefix,
      ScalarRules rules,
      Planning planning) {
    List<String> allKeys = seen.keys();
    List<String> allNames = UniqueNames.of(allKeys.stream().map(existing::nameOf).toList());
    boolean usesNone = allKeys.stream().noneMatch(used::include);
    List<Integer> kept =
        IntStream.range(0, allKeys.size())
            .filter(i -> usesNone ? i == 0 : used.include(allKeys.get(i)))
            .boxed()
            .toList();
    List<String> keys = kept.stream().map(allKeys::get).toList();
    List<String> names = kept.stream().map(allNames::get).toList();
    for (int i = 0; i < keys.size(); i++) {
      if (!keys.get(i).equals(names.get(i))) {
        planning
            .notices()
            .add(
                "key "
                    + Texts.quote(prefix + keys.get(i))
                    + " is renamed to "
                    + Texts.quote(prefix + names.get(i))
                    + (keys.get(i).isEmpty()
                        ? ": it is empty"
                        : keys.get(i).indexOf(0) >= 0
                            ? ": no database takes a NUL in a name"
                            : ": it differs from another only in letter case"));
      }
    }
    List<ValueProfile> profiles = List.copyOf(seen.profiles());
    List<ValuePlan> members = kept.stream().map(i -> profiles.get(i).plan(planning)).toList();
    return new StructPlan(keys, names, members, used, true, rules);
  }

  static StructPlan wanted(List<String> names, List<ValuePlan> members, ScalarRules rules) {
    return new StructPlan(names, names, members, UsedKeys.ALL, false, rules);
  }

  /**
   * Foresees a key that is only ever null or empty, since its objects' members have keys of their
   * own.
   */
  void addFlattened(String object, List<String> keys) {
    positions.put(object, FLATTENED);
    flattened.put(object, keys.stream().map(this::positionOf).filter(at -> at >= 0).toList());
  }

  ValuePlan firstMember() {
    return members.get(0);
  }

  private String lookedUp(String key) {
    return inferred ? key : UniqueNames.fold(caseVariants.nameOf(key));
  }

  /** The index of the member that a key names; negative if there is none. */
  int positionOf(String key) {
    return positions.getOrDefault(lookedUp(key), used.include(key) ? UNKNOWN : UNUSED);
  }

  @Override
  public DataType type() {
    return type;
  }

  @Override
  public Writer writer(FieldVector vector, Conversion conversion) {
    StructVector struct = (StructVector) vector;
    Writer fields = new MemberWriter(struct.getChildrenFromFields(), conversion, false);
    return new Writer() {
      @Override
      public void write(int[] values, int offset, int firstRow, int rows) {
        // Makes room for the bits.
        struct.setNull(firstRow + rows - 1);
        Validity.set(struct.getValidityBuffer(), values, offset, firstRow, rows);
        fields.write(values, offset, firstRow, rows);
      }

      @Override
      public void finish(int rows) {
        fields.finish(rows);
        struct.setValueCount(rows);
      }
    };
  }

  /** Writes the {@link AbsentMarks} of a record, unless it has every key. */
  void markAbsent(Conversion conversion, int record, VarCharVector vector, int row) {
    JsonRecords records = conversion.records;
    if (records.kind(record) != ValueKind.OBJECT) {
      return;
    }
    byte[] marks = new byte[members.size()];
    Arrays.fill(marks, (byte) AbsentMarks.ABSENT);
    for (int member = record + 1; member < records.after(record); member = records.after(member)) {
      int position = conversion.position(this, member);
      if (position >= 0) {
        marks[position] = AbsentMarks.PRESENT;
      } else if (position == FLATTENED && !records.isEmptyObject(member)) {
        requireNonNull(flattened.get(records.key(member)))
            .forEach(at -> marks[at] = AbsentMarks.PRESENT);
      }
    }
    if (IntStream.range(0, marks.length).anyMatch(at -> marks[at] == AbsentMarks.ABSENT)) {
      vector.setSafe(row, marks);
    }
  }

  /** A writer of the table's rows, into a vector for each member. */
  Writer rowWriter(List<FieldVector> columns, Conversion conversion) {
    return new MemberWriter(columns, conversion, true);
  }

  /** Sorts the values in a block of objects by member, and has each member's written. */
  private final class MemberWriter implements Writer {
    private final Writer[] writers = new Writer[members.size()];
    private final Conversion conversion;
    private final boolean isRow;

    /** The block's values of the first member, then those of the second, and so on. */
    private int[] sorted = {};

    MemberWriter(List<FieldVector> vectors, Conversion conversion, boolean isRow) {
      this.conversion = conversion;
      this.isRow = isRow;
      for (int i = 0; i < writers.length; i++) {
        writers[i] = members.get(i).writer(vectors.get(i), conversion);
      }
    }

    @Override
    public void write(int[] values, int offset, int firstRow, int rows) {
      if (sorted.length < writers.length * rows) {
        sorted = new int[writers.length * Math.min(BLOCK, 2 * rows)];
      }
      Arrays.fill(sorted, 0, writers.length * rows, JsonRecords.NONE);
      for (int i = 0; i < rows; i++) {
        if (values[offset + i] != JsonRecords.NONE) {
          sort(values[offset + i], i, rows);
        }
      }
      for (int position = 0; position < writers.length; position++) {
        if (isRow) {
          conversion.column = type.members().get(position).name();
        }
        writers[position].write(sorted, position * rows, firstRow, rows);
      }
    }

    private void sort(int object, int index, int rows) {
      JsonRecords records = conversion.records;
      if (records.kind(object) != ValueKind.OBJECT) {
        if (inferred) {
          conversion.mislead(object);
        } else {
          conversion.refuseKind(object, type);
        }
        return;
      }
      int end = records.after(object);
      for (int member = object + 1; member < end; member = records.after(member)) {
        int position = conversion.position(StructPlan.this, member);
        if (position == FLATTENED) {
          if (!rules.isNull(records, member) && !records.isEmptyObject(member)) {
            conversion.mislead(member);
          }
        } else if (position == UNKNOWN && inferred) {
          conversion.mislead(member);
        } else if (position != UNUSED && !rules.isNull(records, member)) {
          // Two keys meet in one member only where their letter case is ignored.
          if (position == UNKNOWN || sorted[position * rows + index] != JsonRecords.NONE) {
            refuseKey(member);
          } else {
            sorted[position * rows + index] = member;
          }
        }
      }
    }

    private void refuseKey(int member) {
      conversion.refuse(
          member,
          "the key "
              + Texts.quote(conversion.records.key(member))
              + " has no member of its own in "
              + type
              + "; add one, or use a JSON column");
    }

    @Override
    public void finish(int rows) {
      for (Writer writer : writers) {
        writer.finish(rows);
      }
    }
  }
}
