package dev.waybill.duckdb.migrate;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.schema.DatabaseSchema.Sequence;
import dev.waybill.api.schema.SchemaStep;
import dev.waybill.api.schema.SchemaStep.Phase;
import dev.waybill.api.schema.SqlFunction;
import dev.waybill.api.schema.SqlSyntax;
import dev.waybill.api.schema.TableSchema;
import dev.waybill.api.schema.TableSchema.Computed;
import dev.waybill.api.schema.TableSchema.Default;
import dev.waybill.api.schema.TableSchema.Field;
import dev.waybill.api.schema.TableSchema.Identity;
import dev.waybill.api.schema.TableSchema.Index;
import dev.waybill.api.schema.TableSchema.Reference;
import dev.waybill.api.schema.TableSchema.Value;
import dev.waybill.api.target.MigrationRequest;
import dev.waybill.kit.sql.schema.DdlDialect;
import dev.waybill.kit.sql.translate.UntranslatableException;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** DuckDB's DDL for a migration. */
public final class DuckDbSchemaDdl extends DdlDialect {

  private static final String REHEARSAL = "_waybill_rehearsal";
  private static final Map<SqlFunction, String> TEMPLATES =
      Map.of(
          SqlFunction.UTC_NOW, "make_timestamp(epoch_us(CURRENT_TIMESTAMP) // 1000000 * 1000000)",
          SqlFunction.UTC_NOW_TEXT,
              "CAST(make_timestamp(epoch_us(CURRENT_TIMESTAMP) // 1000000 * 1000000) AS VARCHAR)",
          SqlFunction.EPOCH_NOW, "(epoch_us(CURRENT_TIMESTAMP) // 1000000)",
          SqlFunction.NEW_UUID, "uuid()",
          SqlFunction.NEXT_VALUE, "nextval({0})",
          SqlFunction.ROUND_TO_EVEN, "round_even({0}, {1})",
          SqlFunction.BYTE_LENGTH, "strlen({0})",
          SqlFunction.DIVIDE_INTEGERS, "({0} // {1})");

  private final DuckDb duckDb;
  private final boolean syncsLater;

  public DuckDbSchemaDdl(DuckDb duckDb, MigrationRequest request) {
    this.duckDb = duckDb;
    syncsLater = request.scope() != MigrationRequest.Scope.WHOLE;
  }

  @Override
  public SqlSyntax syntax() {
    return DuckDbSchema.SYNTAX;
  }

  @Override
  public String quote(String name) {
    return DuckDbSql.identifier(name);
  }

  @Override
  public String literal(String text) {
    return DuckDbSql.literal(text);
  }

  @Override
  public String table(TableName name) {
    return (name.schema() == null ? "" : quote(name.schema()) + ".") + quote(name.name());
  }

  @Override
  public int maxNameBytes() {
    return Integer.MAX_VALUE;
  }

  @Override
  public boolean limitsIndexes() {
    return true;
  }

  @Override
  public @Nullable String template(SqlFunction function) {
    return TEMPLATES.getOrDefault(function, function.usualSql());
  }

  @Override
  public @Nullable String rehearse(List<String> statements) {
    try (DuckDb connection = duckDb.duplicate()) {
      connection.execute(
          "ATTACH IF NOT EXISTS ':memory:' AS %s; USE %<s; BEGIN".formatted(REHEARSAL));
      statements.forEach(connection::execute);
      return null;
    } catch (LoadException e) {
      if (e.code() == ErrorCode.CANCELLED) {
        throw e;
      }
      return e.getMessage();
    }
  }

  @Override
  public boolean takesCircles() {
    return false;
  }

  @Override
  public boolean joins(String childType, String parentType) {
    return childType.equals(parentType);
  }

  @Override
  public Reference fit(TableName child, Reference key) {
    if (!Objects.equals(child.schema(), key.parent().schema())) {
      throw new UntranslatableException("a foreign key of DuckDB stays within its schema");
    } else if (syncsLater) {
      throw new UntranslatableException(
          "DuckDB cannot delete a row together with those that refer to it, as a sync must");
    }
    UnaryOperator<String> rule = action -> action.equals("RESTRICT") ? action : Reference.NO_ACTION;
    return key.withRules(rule.apply(key.onDelete()), rule.apply(key.onUpdate()), "");
  }

  @Override
  public List<SchemaStep> schemaFor(TableName name) {
    return Stream.ofNullable(name.schema())
        .map(
            schema ->
                SchemaStep.of(
                    Phase.BEFORE_TABLES,
                    "schema",
                    schema,
                    "CREATE SCHEMA IF NOT EXISTS " + quote(schema)))
        .toList();
  }

  @Override
  public List<SchemaStep> sequence(Sequence sequence) {
    TableName name = sequence.name();
    List<SchemaStep> steps = new ArrayList<>(schemaFor(name));
    steps.add(
        SchemaStep.of(
            Phase.BEFORE_TABLES,
            "sequence",
            name.toString(),
            "CREATE SEQUENCE %s %s".formatted(table(name), fromFirstValue(sequence))));
    steps.add(setValue(name, sequence.next()));
    return steps;
  }

  private SchemaStep setValue(TableName sequence, long next) {
    return setValue(sequence.toString(), literal(table(sequence)), next);
  }

  private static TableName sequenceOf(TableName table, Identity identity) {
    return new TableName(table.schema(), requireNonNull(identity.sequence()));
  }

  @Override
  public List<SchemaStep> restart(TableName table, String column, Identity identity) {
    return List.of(setValue(sequenceOf(table, identity), identity.next()));
  }

  @Override
  protected List<SchemaStep> prerequisites(TableSchema table) {
    List<SchemaStep> steps = new ArrayList<>();
    for (Field field : table.fields()) {
      if (field.value() instanceof Identity own) {
        boolean ascends = own.increment() > 0;
        steps.addAll(
            sequence(
                new Sequence(
                    sequenceOf(table.name(), own),
                    own.next(),
                    own.increment(),
                    ascends ? Math.min(1, own.next()) : null,
                    ascends ? null : Math.max(-1, own.next()),
                    false)));
      }
    }
    return steps;
  }

  @Override
  protected String createIndex(TableName table, Index index) {
    if (index.where() != null) {
      throw new UntranslatableException("DuckDB has no partial indexes");
    }
    return super.createIndex(table, index);
  }

  /** Every generated column is virtual, and takes no constraint. */
  @Override
  protected String column(TableSchema table, Field field) {
    String column = super.column(table, field);
    return field.value() instanceof Computed ? column.replaceFirst(" NOT NULL$", "") : column;
  }

  @Override
  protected String value(TableSchema table, Field field, Value value) {
    if (value instanceof Identity identity) {
      return "DEFAULT nextval(%s)".formatted(literal(table(sequenceOf(table.name(), identity))));
    }
    return value instanceof Default given
        ? enclosedDefault(given)
        : clauses.value(new Computed(((Computed) value).expression(), false));
  }
}
