package dev.waybill.api.source;

import dev.waybill.api.Ability;
import dev.waybill.api.TableName;
import dev.waybill.api.schema.DatabaseSchema;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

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

  /**
   * For {@link Ability#SCHEMA}: the definitions of the selected tables, and of what stands around
   * them.
   *
   * @param targetSystem where they are to go; null if they will only be counted, which must be
   *     quick
   */
  default DatabaseSchema schema(@Nullable String targetSystem) {
    throw Ability.SCHEMA.notDeclared();
  }

  /** The database's views, and whatever else only a pattern would read. */
  default List<TableName> unreadViews() {
    return List.of();
  }

  /** Those of the tables that are views, and so have no rows of their own. */
  default Set<SourceName> selectedViews() {
    return Set.of();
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
