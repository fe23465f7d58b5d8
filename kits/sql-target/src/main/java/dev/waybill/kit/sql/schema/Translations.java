package dev.waybill.kit.sql.schema;

import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.api.schema.DatabaseSchema;
import dev.waybill.api.schema.SchemaStep;
import dev.waybill.api.schema.SchemaStep.Phase;
import dev.waybill.api.target.MigrationRequest;
import dev.waybill.kit.sql.translate.Relation;
import dev.waybill.kit.sql.translate.Token;
import dev.waybill.kit.sql.translate.Translator;
import dev.waybill.kit.sql.translate.UntranslatableException;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What has been translated so far, and so can be named by further SQL. */
final class Translations {

  /**
   * An object that is carried.
   *
   * @param statements those that make it and all that it needs, for a rehearsal
   */
  private record Carried(Relation relation, List<String> statements) {}

  final DatabaseSchema schema;
  final DdlDialect dialect;
  final SourceObjects source;
  final TargetNames names;

  /** The folded names of the columns that the user has given a type. */
  final Set<String> retyped;

  /** The source's generated columns for which the target has given other values. */
  final Map<TableName, Set<String>> computedOtherwise = new HashMap<>();

  private final Map<TableName, Carried> carried = new HashMap<>();

  Translations(MigrationRequest request, DdlDialect dialect) {
    this.dialect = dialect;
    schema = request.schema();
    retyped = request.retyped();
    source = new SourceObjects(schema);
    names = new TargetNames(request, dialect);
  }

  boolean isWithinOneSystem() {
    return schema.syntax().system().equals(dialect.syntax().system());
  }

  void add(TableName name, List<Relation.Attribute> attributes, List<String> statements) {
    carried.put(
        name, new Carried(new Relation(dialect.table(names.of(name)), attributes), statements));
  }

  void remove(TableName name) {
    carried.remove(name);
  }

  /** A translator for the SQL of an object. */
  Translator translatorFor(TableName owner) {
    return new Translator(
        schema.syntax(),
        dialect,
        new Translator.Names() {
          @Override
          public String of(String name) {
            return names.of(name);
          }

          @Override
          public Relation relation(List<String> name) {
            Carried found = carried.get(source.find(name, owner.schema()));
            if (found == null) {
              throw new UntranslatableException(
                  "it needs %s, which is not carried"
                      .formatted(Texts.printable(String.join(".", name))));
            }
            return found.relation();
          }

          @Override
          public String sequence(List<String> name) {
            return relation(name).sql();
          }
        });
  }

  /** The statements that make whatever some of the source's SQL seems to name. */
  Set<String> needs(String sql, TableName owner) {
    Set<String> statements = new LinkedHashSet<>();
    List<Token> tokens = Token.all(sql, schema.syntax());
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      if (token.type() == Token.Type.STRING && i > 1 && tokens.get(i - 2).is("nextval")) {
        statements.addAll(needs(token.text(), owner));
      } else if (token.isName()) {
        List<String> name =
            i > 1 && tokens.get(i - 1).is(".")
                ? List.of(tokens.get(i - 2).text(), token.text())
                : List.of(token.text());
        TableName found = source.find(name, owner.schema());
        Carried object = owner.equals(found) ? null : carried.get(found);
        statements.addAll(object == null ? List.of() : object.statements());
      }
    }
    return statements;
  }

  /** Throws if the target refuses one of the statements. */
  void rehearse(Collection<String> statements) {
    String refusal = dialect.rehearse(List.copyOf(statements));
    if (refusal != null) {
      throw new UntranslatableException(
          "%s refuses its translation: %s".formatted(dialect.syntax().system(), refusal));
    }
  }

  /** The SQL of the steps that a rehearsal runs. */
  static List<String> rehearsed(List<SchemaStep> steps) {
    return steps.stream()
        .filter(step -> step.phase().compareTo(Phase.INDEX) <= 0)
        .map(SchemaStep::sql)
        .toList();
  }
}
