package dev.waybill.iceberg.target;

import static dev.waybill.api.Texts.quote;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.target.ColumnChange;
import dev.waybill.api.target.TableRequest;
import dev.waybill.iceberg.schema.IcebergTypes;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;

/**
 * {@code --evolve} for one table. Iceberg widens only int, float and a decimal's digits, and adds
 * members to structs. For any other change a new column takes the old one's name and place, and the
 * rows are written anew.
 */
record SchemaChanges(TableRequest request, BaseTable table) {
  UpdateSchema applyTo(UpdateSchema update) {
    for (ColumnChange change : request.changes()) {
      String name = change.column();
      Type type = IcebergTypes.of(change.type(), new AtomicInteger());
      NestedField old = table.schema().asStruct().field(name);
      switch (change.kind()) {
        case ADD -> update.addColumn(null, name, type);
        case ALLOW_NULL -> {
          if (!exchanged().contains(name)) {
            update.makeColumnOptional(name);
          }
        }
        case WIDEN -> {
          if (promotes(old.type(), type)) {
            promote(name, old.type(), type, update);
          } else {
            exchange(old, type, update);
          }
        }
      }
    }
    return update;
  }

  /** The columns that get a new field. */
  List<String> exchanged() {
    return request.changes().stream()
        .filter(change -> change.kind() == ColumnChange.Kind.WIDEN)
        .filter(
            change ->
                !promotes(
                    table.schema().asStruct().fieldType(change.column()),
                    IcebergTypes.of(change.type(), new AtomicInteger())))
        .map(ColumnChange::column)
        .toList();
  }

  /** A struct's new members come after its old ones. */
  private static boolean promotes(Type from, Type to) {
    if (from.isPrimitiveType()) {
      return to.isPrimitiveType() && TypeUtil.isPromotionAllowed(from, to.asPrimitiveType());
    }
    List<NestedField> old = from.asNestedType().fields();
    return from.typeId() == to.typeId()
        && IntStream.range(0, old.size())
            .allMatch(i -> promotes(old.get(i).type(), to.asNestedType().fields().get(i).type()));
  }

  private static void promote(String path, Type from, Type to, UpdateSchema update) {
    if (from.isPrimitiveType()) {
      update.updateColumn(path, to.asPrimitiveType());
      return;
    }
    List<NestedField> old = from.asNestedType().fields();
    List<NestedField> members = to.asNestedType().fields();
    for (int i = 0; i < members.size(); i++) {
      if (i < old.size()) {
        promote(path + "." + old.get(i).name(), old.get(i).type(), members.get(i).type(), update);
      } else {
        update.addColumn(path, members.get(i).name(), members.get(i).type());
      }
    }
  }

  private void exchange(NestedField old, Type type, UpdateSchema update) {
    boolean isUsed =
        table.specs().values().stream()
                .anyMatch(spec -> !spec.getFieldsBySourceId(old.fieldId()).isEmpty())
            || table.sortOrder().fields().stream()
                .anyMatch(field -> field.sourceId() == old.fieldId())
            || table.schema().identifierFieldIds().contains(old.fieldId());
    if (isUsed) {
      throw new LoadException(
          ErrorCode.VALUE_REFUSED,
          "column %s of table %s would have to change from %s to %s, but it partitions, sorts or identifies the rows; convert the values in --select, or load anew with --mode recreate"
              .formatted(
                  quote(old.name()),
                  request.name(),
                  IcebergTypes.name(old.type()),
                  IcebergTypes.name(type)));
    }
    update.allowIncompatibleChanges().deleteColumn(old.name());
    if (old.isRequired() && !request.allowsNullIn(old.name())) {
      update.addRequiredColumn(null, old.name(), type, old.doc());
    } else {
      update.addColumn(null, old.name(), type, old.doc());
    }
    List<NestedField> columns = table.schema().columns();
    int position = columns.indexOf(old);
    if (position == 0) {
      update.moveFirst(old.name());
    } else {
      update.moveAfter(old.name(), columns.get(position - 1).name());
    }
  }
}
