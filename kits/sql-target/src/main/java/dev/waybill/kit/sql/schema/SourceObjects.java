package dev.waybill.kit.sql.schema;

import dev.waybill.api.TableName;
import dev.waybill.api.schema.DatabaseSchema;
import dev.waybill.api.schema.DatabaseSchema.Sequence;
import dev.waybill.api.schema.DatabaseSchema.StoredQuery;
import dev.waybill.api.schema.TableSchema;
import dev.waybill.api.type.UniqueNames;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds a schema's objects by the names that its SQL has for them. */
final class SourceObjects {

  private final DatabaseSchema schema;
  private final Map<TableName, TableSchema> tables = new HashMap<>();
  private final Map<TableName, TableName> byFoldedName = new HashMap<>();

  SourceObjects(DatabaseSchema schema) {
    this.schema = schema;
    schema.tables().forEach(table -> tables.put(table.name(), table));
    Stream.of(
            schema.tables().stream().map(TableSchema::name),
            schema.views().stream().map(StoredQuery::name),
            schema.sequences().stream().map(Sequence::name))
        .flatMap(names -> names)
        .forEach(name -> byFoldedName.putIfAbsent(folded(name), name));
  }

  private static TableName folded(TableName name) {
    return new TableName(
        name.schema() == null ? null : UniqueNames.fold(name.schema()),
        UniqueNames.fold(name.name()));
  }

  /** Null if the migration has no such table. */
  @Nullable TableSchema table(TableName name) {
    return tables.containsKey(name) ? tables.get(name) : tables.get(byFoldedName.get(folded(name)));
  }

  /**
   * The table, view or sequence that some SQL names; null if the migration has none.
   *
   * @param home the schema of the object whose SQL that is
   */
  @Nullable TableName find(List<String> parts, @Nullable String home) {
    String name = parts.get(parts.size() - 1);
    Stream<TableName> candidates =
        parts.size() > 1 && schema.defaultSchema() != null
            ? Stream.of(new TableName(parts.get(parts.size() - 2), name))
            : Stream.of(new TableName(home, name), new TableName(schema.defaultSchema(), name));
    return candidates
        .flatMap(
            each ->
                Stream.ofNullable(tables.containsKey(each) ? each : byFoldedName.get(folded(each))))
        .findFirst()
        .orElse(null);
  }
}
