package dev.waybill.api.options;

/** What a value such as {@code 37%} is as a number. */
public enum Percent {
  /** 0.37, as a spreadsheet has it. */
  FRACTION,
  /** 37, as it is written. */
  NUMBER
}
