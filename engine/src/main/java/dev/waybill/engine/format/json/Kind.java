package dev.waybill.engine.format.json;

/** The kinds of JSON value. */
enum Kind {
  NULL("null"),
  BOOLEAN("true or false"),
  NUMBER("a number"),
  STRING("a string"),
  ARRAY("an array"),
  OBJECT("an object");

  final String phrase;

  Kind(String phrase) {
    this.phrase = phrase;
  }

  boolean isNested() {
    return this == ARRAY || this == OBJECT;
  }
}
