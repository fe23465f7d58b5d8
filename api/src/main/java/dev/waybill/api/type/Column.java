package dev.waybill.api.type;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** A column of a table, or a member of a nested type. */
public record Column(
    String name,
    DataType type,
    boolean nullable,
    @Nullable String comment,
    @Nullable NativeType nativeType)
    implements Serializable {
  public Column(String name, DataType type, boolean nullable, @Nullable String comment) {
    this(name, type, nullable, comment, null);
  }

  public static Column of(String name, DataType type) {
    return new Column(name, type, true, null);
  }

  public Column withName(String newName) {
    return new Column(newName, type, nullable, comment, nativeType);
  }

  public Column withType(DataType newType) {
    return new Column(name, newType, nullable, comment, newType.equals(type) ? nativeType : null);
  }
}
