package dev.waybill.files.format.json;

import dev.waybill.api.type.DataType;

/**
 * The type that values must take.
 *
 * @param declared whether the user named it, which permits more than a target's column does
 */
record Wanted(DataType type, boolean declared) {
  static final Wanted TEXT = new Wanted(DataType.VARCHAR, false);

  Wanted part(DataType partType) {
    return new Wanted(partType, declared);
  }
}
