package dev.waybill.files.format.json.plan;

import dev.waybill.api.Texts;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.files.format.json.plan.ValueProfile.Planning;
import dev.waybill.files.format.json.value.JsonRecords;
import dev.waybill.files.format.json.value.ValueKind;
import dev.waybill.files.format.union.AbsentMarks;
import dev.waybill.sql.convert.CaseVariants;
import java.io.Writer;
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
  private final String[] keys;
  private final List<ValuePlan> members;
  private final DataType type;
  private final boolean inferred;
  private final CaseVariants caseVariants;
  private final ScalarRules rules;
  private final Map<String, Integer> positions = new HashMap<>();

  private StructPlan(
      List<String> keys,
      List<String> names,
      List<ValuePlan> members,
      boolean inferred,
      ScalarRules rules) {
    this.keys = keys.toArray(String[]::new);
    this.members = members;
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

  /** A member for each key. Keys that a database would take for the same get distinct names. */
  static StructPlan inferred(
      MemberProfiles seen,
      CaseVariants existing,
      String prefix,
      ScalarRules rules,
      Planning planning) {
    List<String> keys = seen.keys();
    List<String> names = UniqueNames.of(keys.stream().map(existing::nameOf).toList());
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
                        : ": it differs from another only in letter case"));
      }
    }
    List<ValuePlan> members =
        seen.profiles().stream().map(profile -> profile.plan(planning)).toList();
    return new StructPlan(keys, names, members, true, rules);
  }

  static StructPlan wanted(List<String> names, List<ValuePlan> members, ScalarRules rules) {
    return new StructPlan(names, names, members, false, rules);
  }

  private String lookedUp(String key) {
    return inferred ? key : UniqueNames.fold(caseVariants.nameOf(key));
  }

  @Override
  public DataType type() {
    return type;
  }

  @Override
  public Writer writer(FieldVector vector, RecordFaults faults) {
    StructVector struct = (StructVector) vector;
    Writer fields = writer(struct.getChildrenFromFields(), faults);
    return new Writer() {
      @Override
      public void write(int row, JsonRecords records, int value) {
        struct.setIndexDefined(row);
        fields.write(row, records, value);
      }

      @Override
      public void finish(int rows) {
        fields.finish(rows);
        struct.setValueCount(rows);
      }
    };
  }

  /** Writes the {@link AbsentMarks} of a record, unless it has every key. */
  void markAbsent(JsonRecords records, int record, VarCharVector vector, int row) {
    if (records.kind(record) != ValueKind.OBJECT) {
      return;
    }
    byte[] marks = new byte[keys.length];
    Arrays.fill(marks, (byte) AbsentMarks.ABSENT);
    int present = 0;
    for (int member = record + 1; member < records.after(record); member = records.after(member)) {
      Integer position = positions.get(lookedUp(records.key(member)));
      if (position != null) {
        marks[position] = AbsentMarks.PRESENT;
        present++;
      }
    }
    if (present < keys.length) {
      vector.setSafe(row, marks);
    }
  }

  /** A writer into a vector for each member. */
  Writer writer(List<FieldVector> vectors, RecordFaults faults) {
    return new MemberWriter(vectors, faults);
  }

  private final class MemberWriter implements Writer {
    private final Writer[] writers = new Writer[keys.length];
    private final int[] nextRows = new int[keys.length];
    private final RecordFaults faults;

    MemberWriter(List<FieldVector> vectors, RecordFaults faults) {
      this.faults = faults;
      Arrays.setAll(writers, i -> members.get(i).writer(vectors.get(i), faults));
    }

    @Override
    public void write(int row, JsonRecords records, int value) {
      if (records.kind(value) != ValueKind.OBJECT) {
        if (inferred) {
          faults.misled = true;
        } else {
          faults.refuseKind(records, value, type);
        }
        return;
      }
      int position = -1;
      int end = records.after(value);
      for (int member = value + 1; member < end; member = records.after(member)) {
        String key = records.key(member);
        if (++position == keys.length || !keys[position].equals(key)) {
          position = positions.getOrDefault(lookedUp(key), -1);
        }
        if (position < 0 && inferred) {
          faults.misled = true;
        } else if (!rules.isNull(records, member)) {
          writeMember(row, position, records, member);
        }
      }
    }

    private void writeMember(int row, int position, JsonRecords records, int member) {
      // Two keys meet in one member only where their letter case is ignored.
      if (position < 0 || nextRows[position] > row) {
        faults.refuse(
            "the key "
                + Texts.quote(records.key(member))
                + " has no member of its own in "
                + type
                + "; add one, or use a JSON column");
        return;
      }
      nextRows[position] = row + 1;
      boolean sound = faults.reason == null;
      writers[position].write(row, records, member);
      if (sound && faults.reason != null) {
        faults.column = type.members().get(position).name();
      }
    }

    @Override
    public void finish(int rows) {
      for (Writer writer : writers) {
        writer.finish(rows);
      }
    }
  }
}
