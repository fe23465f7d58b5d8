package dev.waybill.motherduck.remote;

import static java.util.stream.Collectors.joining;

import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import java.util.List;
import java.util.OptionalLong;

/**
 * How the service reads some files.
 *
 * @param query gives {@code columns}
 * @param types for each column, the type that it takes unless the user or the table names another
 * @param count the number of rows, if the files state it
 */
record RemoteRows(
    String query, List<Column> columns, List<DataType> types, OptionalLong count, String decision) {
  /** The arguments with which every reader starts. */
  static String arguments(List<RemoteFiles.File> files) {
    return list(files) + ", MD_RUN = REMOTE, hive_partitioning = false";
  }

  static String list(List<RemoteFiles.File> files) {
    return files.stream().map(RemoteFiles.File::literal).collect(joining(", ", "[", "]"));
  }
}
