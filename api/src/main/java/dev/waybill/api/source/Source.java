package dev.waybill.api.source;

import dev.waybill.api.TableName;
import java.util.List;
import java.util.stream.Stream;

/** An open source. It holds one consistent view of its tables until it is closed. */
public interface Source extends AutoCloseable {
  /** The selected tables; empty only for {@link SourceRequest#mayHaveNoFiles}. */
  List<SourceTable> tables();

  /** The names of those that have one. */
  default List<TableName> tableNames() {
    return tables().stream()
        .map(SourceTable::name)
        .flatMap(
            name -> Stream.ofNullable(name.table()).map(own -> new TableName(name.schema(), own)))
        .toList();
  }

  /** Those of the tables that are views and can be copied as such, each after those it reads. */
  default List<View> views() {
    return List.of();
  }

  /** What the user should know of the selection as a whole, such as what it leaves out. */
  default List<String> notices() {
    return List.of();
  }

  /** How many tables may be read at once. One view that has one connection allows only one. */
  default int maxTables() {
    return Integer.MAX_VALUE;
  }

  /**
   * Whether to have no rows may be an accident, as of a file that is empty or an API that gives
   * nothing. It then replaces a table's rows only with {@code --allow-empty}.
   */
  default boolean mayBeEmptyByAccident() {
    return false;
  }

  @Override
  void close();
}
