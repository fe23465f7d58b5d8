package dev.waybill.engine;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.Ability;
import dev.waybill.api.Mode;
import dev.waybill.api.Texts;
import dev.waybill.api.connector.Abilities;
import dev.waybill.api.schema.TableSchema;
import dev.waybill.api.schema.TableSchema.Computed;
import dev.waybill.api.schema.TableSchema.Default;
import dev.waybill.api.schema.TableSchema.Index;
import dev.waybill.api.source.Source;
import dev.waybill.engine.request.Connectors;
import dev.waybill.engine.request.LoadRequest;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Says in one line what a plain load of a whole database leaves, and a migration would carry. */
final class SchemaNotice {

  private SchemaNotice() {}

  static List<String> of(LoadRequest request, Source source, Abilities target) {
    boolean copiesDatabase =
        request.mode() == Mode.CREATE
            && !request.has(LoadRequest.Flag.MIGRATE)
            && request.selection().query() == null
            && request.selection().patterns().isEmpty()
            && request.publishing() == null
            && target.has(Ability.MIGRATE)
            && Connectors.sourceCan(request, Ability.SCHEMA);
    if (!copiesDatabase) {
      return List.of();
    }
    Map<String, Long> counts =
        source.schema(null).tables().stream()
            .flatMap(table -> parts(table, request.has(LoadRequest.Flag.KEEP_KEYS)))
            .collect(groupingBy(kind -> kind, TreeMap::new, counting()));
    return counts.isEmpty()
        ? List.of()
        : List.of(
            counts.entrySet().stream()
                .map(kind -> Texts.count(kind.getValue(), kind.getKey()))
                .collect(
                    joining(
                        ", ",
                        "the load copies rows, and leaves behind ",
                        "; waybill migrate carries those too")));
  }

  private static Stream<String> parts(TableSchema table, boolean keepsKeys) {
    return Stream.of(
            table.indexes().stream()
                .filter(index -> !keepsKeys || index.kind() != Index.Kind.PRIMARY_KEY)
                .map(index -> index.kind() == Index.Kind.PRIMARY_KEY ? "primary key" : "index"),
            table.references().stream().map(key -> "foreign key"),
            table.checks().stream().map(check -> "check"),
            table.fields().stream()
                .flatMap(field -> Stream.ofNullable(field.value()))
                .map(
                    value ->
                        value instanceof Default
                            ? "default"
                            : value instanceof Computed ? "generating expression" : "sequence"))
        .flatMap(kinds -> kinds);
  }
}
