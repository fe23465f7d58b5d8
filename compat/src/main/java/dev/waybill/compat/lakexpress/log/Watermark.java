package dev.waybill.compat.lakexpress.log;

import org.jspecify.annotations.Nullable;

/**
 * How far the files in a table's folder reached after an export. They may be ahead of it by now.
 *
 * @param value the greatest of the column; null while the files hold none
 * @param firstRun the run that began to keep it
 * @param publishedAs the target and the table that hold the files' rows; empty if none does
 */
public record Watermark(
    String column, @Nullable String value, String firstRun, String publishedAs) {
  public Watermark at(@Nullable String next) {
    return new Watermark(column, next, firstRun, publishedAs);
  }

  public Watermark published(String name) {
    return new Watermark(column, value, firstRun, name);
  }
}
