package dev.waybill.files.format.json.value;

import org.jspecify.annotations.Nullable;

/**
 * The kinds of JSON value, and after them those that only a {@link RecordBuilder} makes. {@link
 * JsonRecords} has room for 16.
 */
public enum ValueKind {
  NULL("null"),
  BOOLEAN("true or false"),
  /** From a builder, a whole number that a double would hold too. */
  NUMBER("a number"),
  STRING("a string"),
  ARRAY("an array"),
  OBJECT("an object"),
  LONG("a whole number too long for a double"),
  DECIMAL("a decimal"),
  DOUBLE("a double"),
  /** A string from a source that has a type for dates, so that it is never taken for one. */
  TEXT("a string"),
  INSTANT("a date"),
  BYTES("binary data"),
  UUID("a UUID"),
  OBJECT_ID("an ObjectId"),
  /** Held as its JSON. */
  OTHER("a value that no SQL type holds");

  public final String phrase;

  ValueKind(String phrase) {
    this.phrase = phrase;
  }

  /** Its {@linkplain JsonRecords#form form}, which is never stored. */
  @SuppressWarnings("EnumOrdinal")
  int form() {
    return ordinal();
  }

  public boolean isNested() {
    return this == ARRAY || this == OBJECT;
  }

  public boolean isJson() {
    return compareTo(OBJECT) <= 0;
  }

  /** Whether values are held as their bits, and spelled only on demand. */
  public boolean isBinary() {
    return this == DOUBLE || this == INSTANT || this == BYTES;
  }

  /** The kind that holds the values of both exactly; null if there is none. */
  public @Nullable ValueKind with(ValueKind other) {
    return holds(other) ? this : other.holds(this) ? other : null;
  }

  private boolean holds(ValueKind other) {
    return other == this
        || other == NULL
        || (other == NUMBER && (this == LONG || this == DECIMAL || this == DOUBLE))
        || (other == LONG && this == DECIMAL);
  }
}
