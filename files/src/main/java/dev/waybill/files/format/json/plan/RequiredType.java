package dev.waybill.files.format.json.plan;

import dev.waybill.api.type.DataType;

/**
 * The type that values must take.
 *
 * @param declared whether the user named it, which permits more than a target's column does
 */
record RequiredType(DataType type, boolean declared) {
  static final RequiredType TEXT = new RequiredType(DataType.VARCHAR, false);

  RequiredType part(DataType partType) {
    return new RequiredType(partType, declared);
  }
}
