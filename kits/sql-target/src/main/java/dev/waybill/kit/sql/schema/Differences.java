package dev.waybill.kit.sql.schema;

import static java.util.stream.Collectors.joining;

import dev.waybill.api.LeftBehind;
import dev.waybill.api.schema.SqlSyntax.Trait;
import dev.waybill.api.schema.TableSchema;
import dev.waybill.api.schema.TableSchema.Field;
import dev.waybill.api.schema.TableSchema.Index;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.kit.sql.translate.Relation;
import dev.waybill.kit.sql.translate.ValueKind;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Lists what a table has that the target is not even offered. */
record Differences(Translations all, TableSchema source, Consumer<LeftBehind> leftBehind) {

  /**
   * @param columns the table's, in their order
   * @param keepsPrefix whether an index gets only the start of a column
   */
  void list(TablePlan plan, List<Relation.Attribute> columns, Predicate<Index.Part> keepsPrefix) {
    if (!all.dialect.keepsComments()) {
      listComments(plan.request());
    }
    if (all.isWithinOneSystem()) {
      return;
    }
    listCollations();
    for (int i = 0; i < columns.size(); i++) {
      Field field = source.fields().get(i);
      if (field.onUpdate() != null) {
        add(
            "value on update",
            field.name(),
            "ON UPDATE " + field.onUpdate(),
            system() + " has no such clause; set the column in each UPDATE, or by a trigger");
      }
      if (all.schema.syntax().has(Trait.LOOSE_TYPES)
          && hasOtherType(field, columns.get(i).kind())) {
        add(
            "type",
            field.name(),
            field.typeName(),
            "not all values are of it, so the column is %s; mend them, or give it a --type"
                .formatted(plan.columns().get(i).typeName()));
      }
    }
    source.indexes().forEach(index -> listPrefixes(index, keepsPrefix));
  }

  private String system() {
    return all.dialect.syntax().system();
  }

  /** The part is null for the table itself. */
  private void add(String kind, @Nullable String part, String definition, String reason) {
    leftBehind.accept(
        new LeftBehind(kind, source.name() + (part == null ? "" : "." + part), definition, reason));
  }

  private void listComments(TableRequest request) {
    String reason = system() + " has no comments";
    Optional.ofNullable(request.comment()).ifPresent(text -> add("comment", null, text, reason));
    request
        .columns()
        .forEach(
            column ->
                Optional.ofNullable(column.comment())
                    .ifPresent(text -> add("comment", column.name(), text, reason)));
  }

  private void listCollations() {
    String caseBlind =
        source.fields().stream()
            .filter(field -> field.collation() != null)
            .map(field -> field.name() + " COLLATE " + field.collation())
            .collect(joining(", "));
    if (!caseBlind.isEmpty()) {
      add(
          "collation",
          null,
          caseBlind,
          "it ignores letter case, and the target's comparisons and unique keys do not; compare by lower()");
    }
  }

  private boolean hasOtherType(Field field, ValueKind held) {
    ValueKind declared = ValueKind.named(field.typeName().toUpperCase(Locale.ROOT));
    boolean holds =
        switch (declared) {
          case BOOLEAN, INTEGER, DATE, TIMESTAMP, TIME, JSON, FLOAT -> held == declared;
          case DECIMAL ->
              held == declared || (held != ValueKind.TEXT && !field.typeName().contains("("));
          default -> true;
        };
    return !holds && !all.retyped.contains(UniqueNames.fold(field.name()));
  }

  private void listPrefixes(Index index, Predicate<Index.Part> keepsPrefix) {
    List<Index.Part> shortened = index.parts().stream().filter(part -> part.prefix() > 0).toList();
    if (index.kind() == Index.Kind.PRIMARY_KEY && !shortened.isEmpty()) {
      add(
          "prefix of primary key",
          null,
          Clauses.PLAIN.parts(index),
          "the key takes whole values, and so more rows");
    } else if (index.kind() == Index.Kind.INDEX && shortened.stream().anyMatch(keepsPrefix)) {
      add(
          "lookups by index",
          index.name(),
          Clauses.PLAIN.parts(index),
          "a whole value may be too long for it, so only a query that names the same substr() uses it");
    }
  }
}
