package dev.waybill.postgresql.migrate;

import static java.util.Map.entry;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.LeftBehind;
import dev.waybill.api.TableName;
import dev.waybill.api.schema.DatabaseSchema.Sequence;
import dev.waybill.api.schema.SchemaStep;
import dev.waybill.api.schema.SchemaStep.Phase;
import dev.waybill.api.schema.SqlFunction;
import dev.waybill.api.schema.SqlSyntax;
import dev.waybill.api.schema.TableSchema;
import dev.waybill.api.schema.TableSchema.Computed;
import dev.waybill.api.schema.TableSchema.Field;
import dev.waybill.api.schema.TableSchema.Identity;
import dev.waybill.api.schema.TableSchema.Index;
import dev.waybill.api.schema.TableSchema.Partition;
import dev.waybill.api.schema.TableSchema.Partitioning;
import dev.waybill.api.schema.TableSchema.Value;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.kit.sql.schema.DdlDialect;
import dev.waybill.kit.sql.translate.Tokens;
import dev.waybill.kit.sql.translate.UntranslatableException;
import dev.waybill.postgresql.connect.ServerErrors;
import dev.waybill.postgresql.connect.Sql;
import dev.waybill.postgresql.schema.PostgresCatalog;
import dev.waybill.postgresql.schema.QualifiedNames;
import dev.waybill.postgresql.stage.LoadSessions;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's DDL for a migration. Keys and indexes come after the rows. */
public final class PostgresDdl extends DdlDialect {

  private static final Map<SqlFunction, String> TEMPLATES =
      Map.ofEntries(
          entry(SqlFunction.UTC_NOW, "date_trunc('second', CURRENT_TIMESTAMP AT TIME ZONE 'UTC')"),
          entry(
              SqlFunction.UTC_NOW_TEXT,
              "to_char(CURRENT_TIMESTAMP AT TIME ZONE 'UTC', 'YYYY-MM-DD HH24:MI:SS')"),
          entry(SqlFunction.TIME_NOW, "LOCALTIME"),
          entry(
              SqlFunction.EPOCH_NOW,
              "CAST(floor(extract(epoch FROM CURRENT_TIMESTAMP)) AS bigint)"),
          entry(SqlFunction.NEW_UUID, "gen_random_uuid()"),
          entry(SqlFunction.NEXT_VALUE, "nextval({0})"),
          entry(SqlFunction.POSITION, "strpos({0}, {1})"),
          entry(SqlFunction.ROUND, "round(CAST({0} AS numeric), {1})"),
          entry(SqlFunction.ROUND_TO_EVEN, "(round({0} * 1e{1}::float8) / 1e{1}::float8)"),
          entry(SqlFunction.DIVIDE, "(CAST({0} AS numeric) / {1})"),
          entry(SqlFunction.DIVIDE_INTEGERS, "CAST(div({0}, {1}) AS bigint)"),
          entry(SqlFunction.YEAR, "CAST(extract(year FROM {0}) AS integer)"),
          entry(SqlFunction.MONTH, "CAST(extract(month FROM {0}) AS integer)"),
          entry(SqlFunction.DAY, "CAST(extract(day FROM {0}) AS integer)"),
          entry(SqlFunction.TO_DOUBLE, "CAST({0} AS double precision)"));

  private final Supplier<LoadSessions> sessions;
  private final String defaultSchema;
  private final Set<String> schemas;
  private final Set<String> reserved;

  /**
   * @param sessions gives those of the present attempt
   */
  public PostgresDdl(Supplier<LoadSessions> sessions) {
    this.sessions = sessions;
    defaultSchema = texts("SELECT coalesce(current_schema(), 'public')").get(0);
    schemas = Set.copyOf(texts("SELECT nspname FROM pg_namespace"));
    reserved = Set.copyOf(texts("SELECT word FROM pg_get_keywords() WHERE catcode IN ('R', 'T')"));
  }

  private List<String> texts(String query) {
    return sessions.get().read(LoadSessions.CANNOT_START, session -> session.texts(query));
  }

  /** A name with its schema. */
  public TableName qualified(TableName name) {
    return name.schema() == null ? new TableName(defaultSchema, name.name()) : name;
  }

  @Override
  public SqlSyntax syntax() {
    return PostgresCatalog.SYNTAX;
  }

  @Override
  public String quote(String name) {
    return Sql.name(name);
  }

  @Override
  public String literal(String text) {
    return Sql.literal(text);
  }

  @Override
  public String table(TableName name) {
    return Sql.name(requireNonNullElse(name.schema(), defaultSchema), name.name());
  }

  @Override
  public int maxNameBytes() {
    return Sql.MAX_NAME_BYTES;
  }

  /** An entry of a B-tree has up to 2,700 bytes. */
  @Override
  public int longestIndexedText() {
    return 670;
  }

  @Override
  public boolean isReserved(String name) {
    return reserved.contains(name);
  }

  @Override
  public @Nullable String template(SqlFunction function) {
    return function == SqlFunction.IS_JSON
        ? null
        : TEMPLATES.getOrDefault(function, function.usualSql());
  }

  /** A user who may not create anything is refused later. */
  @Override
  public @Nullable String rehearse(List<String> statements) {
    SQLException refusal =
        sessions
            .get()
            .read(
                LoadSessions.CANNOT_START,
                session ->
                    Optional.ofNullable(
                        Steps.attempt(
                            session,
                            statements.stream().map(PostgresDdl::unlessThere).toList(),
                            false)))
            .orElse(null);
    return refusal == null || ServerErrors.is(refusal, "42501", "25006")
        ? null
        : ServerErrors.text(refusal);
  }

  /** A run that is being resumed has made its types and sequences. */
  private static String unlessThere(String statement) {
    return statement.matches("(?s)CREATE (TYPE|SEQUENCE) .*")
        ? "DO "
            + Sql.literal(
                "BEGIN "
                    + statement
                    + "; EXCEPTION WHEN duplicate_object OR duplicate_table THEN END")
        : statement;
  }

  @Override
  public List<SchemaStep> adapt(List<SchemaStep> script, Consumer<LeftBehind> refused) {
    return new ScriptFitting(this::texts, schemas).fit(script, refused);
  }

  @Override
  public List<SchemaStep> schemaFor(TableName name) {
    String schema = requireNonNullElse(name.schema(), defaultSchema);
    return schemas.contains(schema)
        ? List.of()
        : List.of(before("schema", schema, quote(schema), ""));
  }

  private static SchemaStep before(String kind, String name, String sql, String definition) {
    String object = kind.toUpperCase(Locale.ROOT) + " " + sql;
    return SchemaStep.of(Phase.BEFORE_TABLES, kind, name, "CREATE " + object + definition)
        .undoneBy("DROP " + object);
  }

  @Override
  public List<SchemaStep> sequence(Sequence sequence) {
    TableName name = sequence.name();
    List<SchemaStep> steps = new ArrayList<>(schemaFor(name));
    steps.add(before("sequence", name.toString(), table(name), " " + fromFirstValue(sequence)));
    steps.add(setValue(name.toString(), literal(table(name)), sequence.next()));
    return steps;
  }

  @Override
  public List<SchemaStep> restart(TableName table, String column, Identity identity) {
    return List.of(
        setValue(
            table + "." + column,
            "pg_get_serial_sequence(%s, %s)".formatted(literal(table(table)), literal(column)),
            identity.next()));
  }

  @Override
  protected List<SchemaStep> prerequisites(TableSchema table) {
    List<SchemaStep> steps = new ArrayList<>();
    for (Field field : table.fields()) {
      String type = field.typeName().replaceFirst("\\[]$", "");
      if (type.startsWith("\"")) {
        DataType held = requireNonNull(field.declared());
        List<String> labels = (held.kind() == TypeKind.LIST ? held.element() : held).labels();
        steps.addAll(schemaFor(QualifiedNames.in(type).get(0).name()));
        steps.add(
            before(
                "type",
                type,
                type,
                labels.stream().map(this::literal).collect(joining(", ", " AS ENUM (", ")"))));
      }
    }
    return steps;
  }

  @Override
  protected boolean addsForeignKeys() {
    return true;
  }

  @Override
  protected boolean isInline(Index index) {
    return false;
  }

  @Override
  protected String column(TableSchema table, Field field) {
    return super.column(table, field)
        + (field.typeName().equals("text") ? checkOfLabels(field) : "");
  }

  /** Before version 18, every generated column is stored. */
  @Override
  protected String value(TableSchema table, Field field, Value value) {
    if (!(value instanceof Identity identity)) {
      return clauses.value(
          value instanceof Computed computed ? new Computed(computed.expression(), true) : value);
    }
    if (!field.typeName().matches("smallint|integer|bigint")) {
      throw new UntranslatableException("an identity of PostgreSQL is an integer");
    }
    boolean ascends = identity.increment() > 0;
    String options =
        "SEQUENCE NAME "
            + quote(requireNonNull(identity.sequence()))
            + (identity.increment() == 1 ? "" : " INCREMENT BY " + identity.increment())
            + (ascends && identity.next() < 1 ? " MINVALUE " + identity.next() : "")
            + (!ascends && identity.next() >= 0 ? " MAXVALUE " + identity.next() : "");
    return "GENERATED %s AS IDENTITY (%s)"
        .formatted(identity.always() ? "ALWAYS" : "BY DEFAULT", options);
  }

  @Override
  protected List<TableName> createdTables(TableSchema table) {
    return Stream.concat(Stream.of(table.name()), partitions(table).keySet().stream()).toList();
  }

  @Override
  protected String suffix(TableSchema table) {
    Partitioning divided = table.partitioning();
    if (divided == null) {
      return "";
    }
    StringBuilder sql =
        new StringBuilder(" PARTITION BY %s (%s)".formatted(divided.method(), divided.key()));
    partitions(table)
        .forEach(
            (name, bounds) ->
                sql.append(
                    ";\nCREATE TABLE %s PARTITION OF %s %s"
                        .formatted(table(name), table(table.name()), bounds)));
    return sql.toString();
  }

  /** Each partition with its bounds. */
  private Map<TableName, String> partitions(TableSchema table) {
    Map<TableName, String> partitions = new LinkedHashMap<>();
    Partitioning divided = table.partitioning();
    List<Partition> all = divided == null ? List.of() : divided.partitions();
    for (int i = 0; i < all.size(); i++) {
      partitions.put(
          new TableName(table.name().schema(), all.get(i).name()),
          bounds(table, requireNonNull(divided), i));
    }
    return partitions;
  }

  /**
   * A source whose ranges have only ends keeps NULLs in the first, which here only a default takes.
   */
  private String bounds(TableSchema table, Partitioning divided, int number) {
    List<Partition> all = divided.partitions();
    String own = all.get(number).bound();
    if (divided.method().equals("HASH")) {
      return "FOR VALUES WITH (MODULUS %s, REMAINDER %s)".formatted(all.size(), number);
    } else if (divided.method().equals("LIST")) {
      return "DEFAULT".equalsIgnoreCase(own) ? "DEFAULT" : "FOR VALUES IN (" + own + ")";
    } else if (number > 0) {
      return "FOR VALUES FROM (%s) TO (%s)".formatted(all.get(number - 1).bound(), own);
    }
    Tokens key = new Tokens(divided.key(), syntax());
    List<String> columns = key.list(() -> key.until(","));
    boolean takesNull =
        table.fields().stream()
            .anyMatch(field -> field.nullable() && divided.key().contains(quote(field.name())));
    return takesNull
        ? "DEFAULT"
        : "FOR VALUES FROM (%s) TO (%s)"
            .formatted(String.join(", ", Collections.nCopies(columns.size(), "MINVALUE")), own);
  }
}
