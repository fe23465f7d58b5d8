package dev.waybill.kit.sql.schema;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import dev.waybill.api.LeftBehind;
import dev.waybill.api.Texts;
import dev.waybill.api.schema.TableSchema;
import dev.waybill.api.schema.TableSchema.Check;
import dev.waybill.api.schema.TableSchema.Computed;
import dev.waybill.api.schema.TableSchema.Default;
import dev.waybill.api.schema.TableSchema.Field;
import dev.waybill.api.schema.TableSchema.Identity;
import dev.waybill.api.schema.TableSchema.Index;
import dev.waybill.api.schema.TableSchema.Partitioning;
import dev.waybill.api.schema.TableSchema.Value;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.kit.sql.translate.Relation;
import dev.waybill.kit.sql.translate.Translator;
import dev.waybill.kit.sql.translate.UntranslatableException;
import dev.waybill.kit.sql.translate.ValueKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One table in the target's names, types and SQL, with as many of its parts as the target takes.
 * Foreign keys come later, as they need their parents.
 */
final class TableTranslation {

  /**
   * Something that a table can do without.
   *
   * @param definition the source's
   * @param isCertain whether the target takes it without a rehearsal
   */
  private record Part(
      String kind,
      String name,
      String definition,
      boolean isCertain,
      UnaryOperator<TableSchema> adding) {}

  private final Translations all;
  private final TableSchema source;
  private final Translator translator;
  private final Relation relation;

  /** By the target's names. */
  private final Map<String, DataType> types = new HashMap<>();

  private final List<Part> parts = new ArrayList<>();
  private final List<LeftBehind> leftBehind = new ArrayList<>();
  private final Set<String> needs = new LinkedHashSet<>();
  private final TableSchema result;

  /**
   * @param plan has all of the table's columns, in their order
   * @param types those that they are to hold
   */
  TableTranslation(Translations all, TableSchema source, TablePlan plan, List<DataType> types) {
    this.all = all;
    this.source = source;
    translator = all.translatorFor(source.name());
    List<Field> fields = new ArrayList<>();
    List<Relation.Attribute> attributes = new ArrayList<>();
    for (int i = 0; i < types.size(); i++) {
      Field field = source.fields().get(i);
      fields.add(
          bare(
              field,
              plan.request().columns().get(i),
              plan.columns().get(i).typeName(),
              types.get(i)));
      this.types.put(fields.get(i).name(), types.get(i));
      attributes.add(
          new Relation.Attribute(
              field.name(),
              fields.get(i).name(),
              ValueKind.of(types.get(i)),
              field.collation() != null));
    }
    relation = new Relation("", attributes);
    source.indexes().stream().sorted(comparing(Index::kind)).forEach(this::offer);
    IntStream.range(0, fields.size())
        .forEach(i -> offer(source.fields().get(i), attributes.get(i)));
    source.checks().forEach(this::offer);
    Optional.ofNullable(source.partitioning()).ifPresent(this::offer);
    new Differences(all, source, leftBehind::add).list(plan, attributes, this::mayBeTooLong);
    result =
        withAllThatFits(
            TableSchema.of(
                plan.request().name(),
                fields,
                plan.request().comment(),
                all.isWithinOneSystem() ? source.options() : ""));
    all.add(source.name(), attributes, statements(result));
  }

  TableSchema result() {
    return result;
  }

  List<LeftBehind> leftBehind() {
    return leftBehind;
  }

  private Field bare(Field field, Column column, String typeName, DataType type) {
    boolean same = all.isWithinOneSystem();
    return new Field(
        column.name(),
        typeName,
        type,
        field.nullable() && !source.primaryKey().contains(field.name()),
        null,
        same ? field.collation() : null,
        same ? field.onUpdate() : null,
        column.comment());
  }

  private String column(String name) {
    return all.names.column(source, name);
  }

  private String nameOf(String part) {
    return source.name() + "." + part;
  }

  private void offer(Index index) {
    boolean isCertain =
        index.isPlain()
            && !all.dialect.limitsIndexes()
            && relation.attributes().stream()
                .filter(attribute -> index.columns().contains(attribute.name()))
                .noneMatch(attribute -> attribute.kind() == ValueKind.OTHER);
    parts.add(
        new Part(
            index.kind() == Index.Kind.PRIMARY_KEY
                ? "primary key"
                : index.isConstraint() ? "unique key" : "index",
            nameOf(index.name().isEmpty() ? String.join("_", index.columns()) : index.name()),
            index.isConstraint() && index.isPlain()
                ? Clauses.PLAIN.key(index)
                : Clauses.PLAIN.createIndex(source.name(), index),
            isCertain,
            table -> table.with(translated(index))));
  }

  private Index translated(Index index) {
    boolean same = all.isWithinOneSystem();
    if (index.method() != null && !same) {
      throw UntranslatableException.of("an index of the kind " + Texts.printable(index.method()));
    }
    List<Index.Part> keys = index.parts().stream().map(part -> translated(index, part)).toList();
    String where =
        index.where() == null ? null : translator.condition(index.where(), relation, null);
    boolean onlyIndex =
        index.kind() == Index.Kind.UNIQUE_KEY
            && (where != null || !keys.stream().allMatch(Index.Part::isColumn));
    return new Index(
        same && !index.name().isEmpty() ? index.name() : all.names.of(source, index),
        onlyIndex ? Index.Kind.UNIQUE_INDEX : index.kind(),
        index.method(),
        keys,
        where);
  }

  private Index.Part translated(Index index, Index.Part part) {
    if (!part.isColumn()) {
      return new Index.Part(
          translator.expression(part.text(), relation), false, 0, part.descending());
    } else if (part.prefix() == 0 || all.isWithinOneSystem()) {
      return new Index.Part(column(part.text()), true, part.prefix(), part.descending());
    }
    // A prefix matters only where it decides what is unique, or keeps a long value out.
    return (index.kind() == Index.Kind.INDEX && !mayBeTooLong(part))
            || index.kind() == Index.Kind.PRIMARY_KEY
        ? new Index.Part(column(part.text()), true, 0, part.descending())
        : new Index.Part(
            translator.prefix(part.text(), part.prefix(), relation), false, 0, part.descending());
  }

  private boolean mayBeTooLong(Index.Part part) {
    int size = requireNonNull(types.get(column(part.text()))).size();
    return (size > 0 ? size : Integer.MAX_VALUE) > all.dialect.longestIndexedText();
  }

  private void offer(Field field, Relation.Attribute column) {
    Value value = field.value();
    if (value == null) {
      return;
    }
    if (value instanceof Default given) {
      needs.addAll(
          given.expression().matches("(?is).*next.*")
              ? all.needs(given.expression(), source.name())
              : Set.of());
    }
    parts.add(
        new Part(
            value instanceof Default
                ? "default"
                : value instanceof Computed ? "generating expression" : "identity",
            nameOf(field.name()),
            Clauses.PLAIN.value(value),
            value instanceof Identity
                && column.kind() == ValueKind.INTEGER
                && !all.dialect.limitsIndexes(),
            table -> {
              if (all.computedOtherwise
                  .getOrDefault(source.name(), Set.of())
                  .contains(field.name())) {
                throw new UntranslatableException(
                    "its translation gives other values for some rows, so the column has the source's");
              }
              Value own =
                  value instanceof Identity identity
                      ? all.names.of(source, field, identity)
                      : translated(value, column);
              return table.mapFields(
                  each -> each.name().equals(column.targetName()) ? each.withValue(own) : each);
            }));
  }

  private Value translated(Value value, Relation.Attribute column) {
    ValueKind kind = column.kind();
    if (value instanceof Default given) {
      return new Default(translator.value(given.expression(), kind, relation));
    }
    Computed computed = (Computed) value;
    boolean rounds =
        (kind == ValueKind.DECIMAL || kind == ValueKind.INTEGER)
            && !all.dialect.roundsWhatItStores();
    int scale =
        kind == ValueKind.DECIMAL ? requireNonNull(types.get(column.targetName())).scale() : 0;
    return new Computed(
        rounds
            ? translator.rounded(computed.expression(), scale, relation)
            : translator.value(computed.expression(), kind, relation),
        computed.stored());
  }

  private void offer(Check check) {
    parts.add(
        new Part(
            "check",
            nameOf(check.name().isEmpty() ? "check" : check.name()),
            Clauses.PLAIN.check(check),
            false,
            table -> {
              String condition =
                  translator.condition(check.expression(), relation, check.subject());
              // The column's type may enforce it already.
              return condition.equals("TRUE")
                  ? table
                  : table.with(
                      new Check(
                          all.isWithinOneSystem() ? check.name() : all.names.of(source, check),
                          condition,
                          null));
            }));
  }

  private void offer(Partitioning divided) {
    parts.add(
        new Part(
            "partitioning",
            source.name().toString(),
            Clauses.PLAIN.partitioning(divided),
            false,
            table ->
                table.with(
                    all.isWithinOneSystem()
                        ? divided
                        : new PartitionBounds(all, source, relation).translate(divided))));
  }

  /** Tries all parts at once, and only if that is refused each in turn. */
  private TableSchema withAllThatFits(TableSchema bare) {
    List<LeftBehind> refused = new ArrayList<>();
    TableSchema table = adding(bare, false, refused);
    try {
      if (!parts.stream().allMatch(Part::isCertain)) {
        all.rehearse(statements(table));
      }
    } catch (UntranslatableException e) {
      refused.clear();
      table = adding(bare, true, refused);
    }
    leftBehind.addAll(0, refused);
    return table;
  }

  private TableSchema adding(TableSchema bare, boolean rehearses, List<LeftBehind> refused) {
    TableSchema table = bare;
    for (Part part : parts) {
      try {
        TableSchema more = part.adding().apply(table);
        List<String> statements = statements(more);
        if (rehearses && !part.isCertain()) {
          all.rehearse(statements);
        }
        table = more;
      } catch (UntranslatableException e) {
        refused.add(new LeftBehind(part.kind(), part.name(), part.definition(), e.getMessage()));
      }
    }
    return table;
  }

  private List<String> statements(TableSchema table) {
    return Stream.concat(needs.stream(), Translations.rehearsed(all.dialect.steps(table)).stream())
        .distinct()
        .toList();
  }
}
