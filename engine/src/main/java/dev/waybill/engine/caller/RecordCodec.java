package dev.waybill.engine.caller;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.UniqueNames;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.complex.StructVector;

/** A Java record, as a struct with a member for each component. */
final class RecordCodec implements Codec {
  /** A component, under a name that differs from the others in more than letter case. */
  record Member(String name, Method accessor, Codec codec) {
    long write(Object owner, FieldVector raw, int row) {
      try {
        return codec.writeNullable(accessor.invoke(owner), raw, row);
      } catch (ReflectiveOperationException e) {
        throw new IllegalStateException(
            "%s() threw %s".formatted(accessor.getName(), e.getCause()), e.getCause());
      }
    }
  }

  private final List<Member> members = new ArrayList<>();

  RecordCodec(Class<?> type, List<Class<?>> enclosing) {
    List<RecordComponent> components =
        type.isRecord() ? List.of(type.getRecordComponents()) : List.of();
    if (components.isEmpty()) {
      throw new LoadException(
          ErrorCode.UNSUPPORTED_TYPE,
          "%s is no record with components; give it one for each column".formatted(type.getName()));
    }
    List<String> names = UniqueNames.of(components.stream().map(RecordComponent::getName).toList());
    List<Class<?>> path = new ArrayList<>(enclosing);
    path.add(type);
    for (RecordComponent component : components) {
      Method accessor = component.getAccessor();
      if (!accessor.trySetAccessible()) {
        throw new LoadException(
            ErrorCode.INVALID_OPTION,
            "%s cannot be read; make it public and export its package".formatted(type.getName()));
      }
      String place = type.getSimpleName() + "." + component.getName();
      members.add(
          new Member(
              names.get(members.size()),
              accessor,
              Codecs.of(component.getGenericType(), place, path)));
    }
  }

  List<Member> members() {
    return members;
  }

  @Override
  public DataType type() {
    return struct(Codec::type);
  }

  @Override
  public DataType rawType() {
    return struct(Codec::rawType);
  }

  private DataType struct(Function<Codec, DataType> typeOf) {
    return DataType.struct(
        members.stream()
            .map(member -> Column.of(member.name(), typeOf.apply(member.codec())))
            .toList());
  }

  @Override
  public boolean dependsOnValues() {
    return members.stream().anyMatch(member -> member.codec().dependsOnValues());
  }

  @Override
  public boolean fellBackToText() {
    return members.stream().anyMatch(member -> member.codec().fellBackToText());
  }

  @Override
  public long write(Object value, FieldVector raw, int row) {
    ((StructVector) raw).setIndexDefined(row);
    long bytes = 0;
    for (int i = 0; i < members.size(); i++) {
      bytes += members.get(i).write(value, child(raw, i), row);
    }
    return bytes;
  }

  @Override
  public void copy(FieldVector raw, FieldVector typed, int row) {
    ((StructVector) typed).setIndexDefined(row);
    for (int i = 0; i < members.size(); i++) {
      members.get(i).codec().copyNullable(child(raw, i), child(typed, i), row);
    }
  }

  private static FieldVector child(FieldVector struct, int index) {
    return (FieldVector) ((StructVector) struct).getChildByOrdinal(index);
  }
}
