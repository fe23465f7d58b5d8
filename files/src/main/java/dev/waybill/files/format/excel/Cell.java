package dev.waybill.files.format.excel;

/**
 * A cell that holds something.
 *
 * @param column counted from 0
 * @param text the value in the one spelling of its kind, whatever the cell's format: {@code
 *     1234.5}, {@code true}, {@code 2024-03-01 14:30:00}
 * @param stored for a number, the double with any rounding noise; otherwise the text
 */
record Cell(int column, Kind kind, String text, String stored) {
  enum Kind {
    TEXT,
    /** A number that its format makes a code, as {@code 00000} does. */
    CODE,
    /** A number that a person could have typed. */
    NUMBER,
    /** A number that takes all of a double's digits, such as a third. */
    FRACTION,
    BOOLEAN,
    DATE,
    TIMESTAMP,
    TIME,
    DURATION,
    /** Such as {@code #DIV/0!}, or a date that no calendar has. */
    ERROR,
    /** A formula that was saved without its result. */
    UNCALCULATED
  }

  static Cell of(int column, Kind kind, String text) {
    return new Cell(column, kind, text, text);
  }

  /** The letters that Excel gives a column. */
  static String letters(int column) {
    String last = String.valueOf((char) ('A' + column % 26));
    return column < 26 ? last : letters(column / 26 - 1) + last;
  }
}
