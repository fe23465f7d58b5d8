package dev.waybill.api.source;

import org.jspecify.annotations.Nullable;

/**
 * What a source knows of how a table has changed since an earlier load.
 *
 * @param mark what a later load asks with, to learn of the changes after this one
 * @param rows has at least the rows that are new or changed; null if they cannot be told
 * @param changed how many {@code rows} has
 * @param total how many rows the whole table has
 * @param method how the rows were found, such as {@code row versions}
 * @param keys has the primary key of every row and no other column; null unless that is cheaper
 *     than to read those from the table
 */
public record Changes(
    String mark,
    @Nullable SourceTable rows,
    long changed,
    long total,
    String method,
    @Nullable SourceTable keys) {
  public Changes(String mark, @Nullable SourceTable rows, long changed, long total, String method) {
    this(mark, rows, changed, total, method, null);
  }

  /** For a first load, or a mark that no longer serves. The counts are not known. */
  public static Changes unknown(String mark, String method) {
    return new Changes(mark, null, 0, 0, method);
  }
}
