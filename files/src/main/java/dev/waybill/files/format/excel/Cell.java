package dev.waybill.files.format.excel;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.jspecify.annotations.Nullable;

/**
 * A cell that holds something. Its text is the value in the one spelling of its kind, whatever the
 * cell's format: {@code 1234.5}, {@code true}, {@code 2024-03-01 14:30:00}.
 */
final class Cell {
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

  private final int column;
  private final Kind kind;
  private final byte[] bytes;
  private final int from;
  private final int to;
  private final @Nullable Cell noisy;

  private Cell(int column, Kind kind, byte[] bytes, int from, int to, @Nullable Cell noisy) {
    this.column = column;
    this.kind = kind;
    this.bytes = bytes;
    this.from = from;
    this.to = to;
    this.noisy = noisy;
  }

  /** A cell whose text is a range of UTF-8, which is not copied. */
  static Cell of(int column, Kind kind, byte[] bytes, int from, int to) {
    return new Cell(column, kind, bytes, from, to, null);
  }

  static Cell of(int column, Kind kind, String text) {
    byte[] bytes = text.getBytes(UTF_8);
    return of(column, kind, bytes, 0, bytes.length);
  }

  /** The same number, for which the workbook stores a double with rounding noise. */
  Cell storedAs(Cell withNoise) {
    return new Cell(column, kind, bytes, from, to, withNoise);
  }

  /** The cell with any rounding noise. */
  Cell stored() {
    return noisy == null ? this : noisy;
  }

  /** Counted from 0. */
  int column() {
    return column;
  }

  Kind kind() {
    return kind;
  }

  String text() {
    return new String(bytes, from, to - from, UTF_8);
  }

  byte[] bytes() {
    return bytes;
  }

  int from() {
    return from;
  }

  int to() {
    return to;
  }

  /** The letters that Excel gives a column. */
  static String letters(int column) {
    String last = String.valueOf((char) ('A' + column % 26));
    return column < 26 ? last : letters(column / 26 - 1) + last;
  }
}
