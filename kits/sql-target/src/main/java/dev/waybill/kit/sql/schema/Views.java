package dev.waybill.kit.sql.schema;

import dev.waybill.api.LeftBehind;
import dev.waybill.api.TableName;
import dev.waybill.api.schema.DatabaseSchema.StoredQuery;
import dev.waybill.api.schema.SchemaStep;
import dev.waybill.api.schema.SchemaStep.Phase;
import dev.waybill.kit.sql.translate.Translator;
import dev.waybill.kit.sql.translate.UntranslatableException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Translates views, each once those that it reads have been. */
record Views(Translations all, Consumer<LeftBehind> refused) {

  List<SchemaStep> steps() {
    List<SchemaStep> steps = new ArrayList<>();
    Map<StoredQuery, String> waiting = new LinkedHashMap<>();
    for (StoredQuery view : all.schema.views()) {
      all.remove(view.name());
      waiting.put(view, "");
    }
    int before;
    do {
      before = waiting.size();
      for (StoredQuery view : List.copyOf(waiting.keySet())) {
        try {
          steps.addAll(translate(view));
          waiting.remove(view);
        } catch (UntranslatableException e) {
          waiting.put(view, e.getMessage());
        }
      }
    } while (waiting.size() < before);
    waiting.forEach(
        (view, reason) ->
            refused.accept(new LeftBehind("view", view.name().toString(), view.sql(), reason)));
    return steps;
  }

  private List<SchemaStep> translate(StoredQuery view) {
    if (view.sql().isEmpty()) {
      throw new UntranslatableException("this user may not see its definition");
    }
    DdlDialect dialect = all.dialect;
    TableName name = all.names.of(view.name());
    Translator.Definition definition = all.translatorFor(view.name()).view(view.sql());
    String create = "CREATE VIEW " + dialect.table(name) + definition.sql();
    List<SchemaStep> steps = new ArrayList<>(dialect.schemaFor(name));
    Set<String> statements = all.needs(view.sql(), view.name());
    statements.addAll(Translations.rehearsed(steps));
    statements.add(create);
    // Not every system looks at a view before it is read.
    all.rehearse(
        Stream.concat(
                statements.stream(),
                Stream.of("SELECT * FROM %s LIMIT 0".formatted(dialect.table(name))))
            .toList());
    all.add(view.name(), definition.attributes(), List.copyOf(statements));
    steps.add(
        SchemaStep.of(Phase.AFTER_TABLES, "view", view.name().toString(), create).asOptional());
    dialect
        .comments("VIEW", name, view.comment(), List.of())
        .forEach(step -> steps.add(step.asOptional()));
    return steps;
  }
}
