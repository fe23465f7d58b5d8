package dev.waybill.postgresql.target;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.legacy.OldReceipt;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.target.WriteAccount;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.ColumnMapping;
import dev.waybill.api.type.Fidelity;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.postgresql.catalog.NativeTypes;
import dev.waybill.postgresql.catalog.Publications;
import dev.waybill.postgresql.catalog.TableCatalog;
import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.connect.ServerErrors;
import dev.waybill.postgresql.connect.Sql;
import dev.waybill.postgresql.copy.CopyDestination;
import dev.waybill.postgresql.encode.RowFormat;
import dev.waybill.postgresql.type.PgType;
import dev.waybill.postgresql.type.PostgresTypes;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A new table: filled under another name over several connections, and renamed by the commit. */
final class NewTableLoad implements TableLoad {
  private static final int MOST_COLUMNS = 1600;
  private static final Set<String> SYSTEM_COLUMNS =
      Set.of("tableoid", "xmin", "cmin", "xmax", "cmax", "ctid");

  private final TableRequest request;
  private final String schema;
  private final boolean schemaExists;
  private final int jobs;

  /** The publication that will carry the table, if any. */
  private final @Nullable String publication;

  private final boolean marked;

  private final List<PgType> types = new ArrayList<>();
  private final List<ColumnMapping> mappings = new ArrayList<>();

  private NewTableLoad(
      TableRequest request,
      String schema,
      boolean schemaExists,
      int jobs,
      Publications publications) {
    this.request = request;
    this.schema = schema;
    this.schemaExists = schemaExists;
    this.jobs = jobs;
    publication = publications.ofNewTablesIn(schema);
    marked = publications.wouldHaltAt(schema);
  }

  /** Gives each column the type that it has in the source, if that is known here. */
  private NewTableLoad withTypes(PgSession session, NativeTypes nativeTypes) throws SQLException {
    for (Column column : request.columns()) {
      NativeTypes.Found same = nativeTypes.find(session, column.nativeType());
      PgType type = same == null ? PostgresTypes.forNewColumn(column.type()) : same.type();
      types.add(type);
      mappings.add(
          same == null
              ? TableLoad.mapping(column, type.spelling(), type)
              : TableLoad.mapping(column, same.spelling(), type, Fidelity.EXACT));
    }
    return this;
  }

  static NewTableLoad plan(
      PgSession session,
      TableRequest request,
      NativeTypes nativeTypes,
      Publications publications,
      LoadContext context)
      throws SQLException {
    checkColumns(request);
    String wanted = request.name().schema();
    if (wanted == null) {
      List<String> current = session.texts("SELECT current_schema()");
      if (current.isEmpty()) {
        throw refusal(
            ErrorCode.INVALID_OPTION,
            request,
            "the search_path names no schema that this user may use; write --table SCHEMA.NAME");
      }
      return new NewTableLoad(request, current.get(0), true, context.jobs(), publications)
          .withTypes(session, nativeTypes);
    }
    if (wanted.getBytes(UTF_8).length > Sql.MAX_NAME_BYTES) {
      throw refusal(
          ErrorCode.INVALID_OPTION, request, "a schema's name has at most 63 bytes; shorten it");
    }
    String found = TableCatalog.findSchema(session, wanted);
    return new NewTableLoad(
            request, requireNonNullElse(found, wanted), found != null, context.jobs(), publications)
        .withTypes(session, nativeTypes);
  }

  private static void checkColumns(TableRequest request) {
    if (request.columns().size() > MOST_COLUMNS) {
      throw refusal(
          ErrorCode.LIMIT_EXCEEDED,
          request,
          "it has %s, and PostgreSQL allows 1,600; choose some with --select"
              .formatted(Texts.count(request.columns().size(), "column")));
    }
    for (Column column : request.columns()) {
      if (SYSTEM_COLUMNS.contains(column.name()) || column.name().contains("\0")) {
        throw refusal(
            ErrorCode.COLUMN_MISMATCH,
            request,
            "PostgreSQL does not allow a column named %s; rename it with --select"
                .formatted(Texts.quote(column.name())));
      }
    }
  }

  private static LoadException refusal(ErrorCode code, TableRequest request, String reason) {
    return new LoadException(code, CopyDestination.cannotLoad(request.name()) + ": " + reason);
  }

  @Override
  public TablePlan plan() {
    List<String> statements = new ArrayList<>();
    if (!schemaExists) {
      statements.add("CREATE SCHEMA " + Sql.name(schema));
    }
    statements.add("CREATE TABLE " + definition(finalName(), i -> " NOT NULL"));
    statements.addAll(finishing());
    return new TablePlan(request, List.copyOf(mappings), statements, notices());
  }

  private List<String> notices() {
    return !marked
        ? List.of()
        : List.of(
            "publication %s will carry this table, and a subscriber that lacks it halts at its next change; %s"
                .formatted(
                    Texts.quote(String.valueOf(publication)), Publications.stepsFor(finalName())));
  }

  @Override
  public Optional<TableName> created() {
    return Optional.of(new TableName(schema, request.name().name()));
  }

  private String finalName() {
    return Sql.name(schema, request.name().name());
  }

  private String definition(String table, IntFunction<String> notNull) {
    return IntStream.range(0, mappings.size())
        .mapToObj(
            i ->
                Sql.name(mappings.get(i).name())
                    + " "
                    + mappings.get(i).typeName()
                    + (request.columns().get(i).nullable() ? "" : notNull.apply(i)))
        .collect(joining(", ", table + " (", ")"));
  }

  /** What is added once the table has its rows and its name. */
  private List<String> finishing() {
    List<String> statements = new ArrayList<>();
    if (!request.primaryKey().isEmpty()) {
      statements.add(
          "ALTER TABLE %s ADD PRIMARY KEY (%s)"
              .formatted(finalName(), Sql.names(request.primaryKey())));
    }
    if (marked) {
      statements.add(Publications.mark(finalName()));
    }
    comment("TABLE " + finalName(), request.comment(), statements);
    for (Column column : request.columns()) {
      comment(
          "COLUMN " + finalName() + "." + Sql.name(column.name()), column.comment(), statements);
    }
    return statements;
  }

  private static void comment(String object, @Nullable String text, List<String> statements) {
    if (text != null) {
      statements.add("COMMENT ON " + object + " IS " + Sql.literal(text));
    }
  }

  @Override
  public CopyStage stage(LoadSessions lanes, StageNames stages) {
    String action = CopyDestination.cannotLoad(request.name());
    // In its own schema, a stage gets the default privileges that the table should have.
    String stageSchema = schemaExists ? schema : stages.schema(lanes, action);
    String stageName = stages.nextName();
    CopyDestination table =
        new CopyDestination(
            stageSchema, stageName, request.name(), format(), CopyDestination.Triggers.NONE, null);
    // No publication carries an unlogged table. Its rows would halt a subscriber that lacks it.
    String create =
        (publication == null ? "CREATE TABLE " : "CREATE UNLOGGED TABLE ")
            + stageDefinition(table.sql());
    lanes.share(lanes.first(), action, session -> session.execute(create));
    return new ParallelStage(table, lanes, false);
  }

  @Override
  public RowFormat format() {
    return new RowFormat(mappings, types);
  }

  @Override
  public String createStage(PgSession session, String name) {
    return "CREATE TABLE " + stageDefinition(name);
  }

  private String stageDefinition(String name) {
    // PostgreSQL 18 names NOT NULL constraints, and would name them after the stage.
    List<String> constraints =
        UniqueNames.of(
            mappings.stream()
                .map(column -> request.name().name() + "_" + column.name() + "_not_null")
                .toList(),
            Sql.MAX_NAME_BYTES);
    return definition(name, i -> " CONSTRAINT " + Sql.name(constraints.get(i)) + " NOT NULL");
  }

  @Override
  public CopyStage filled(CopyDestination table, LoadSessions lanes, Consumer<String> notice) {
    return new ParallelStage(table, lanes, true);
  }

  private final class ParallelStage extends CopyStage {
    private final LoadSessions lanes;

    /** Whether an earlier run made the stage, perhaps under other publications. */
    private final boolean kept;

    ParallelStage(CopyDestination table, LoadSessions lanes, boolean kept) {
      super(table, lanes.main(), table.sql());
      this.lanes = lanes;
      this.kept = kept;
    }

    @Override
    public int maxWriters() {
      return jobs;
    }

    @Override
    public OldReceipt write(int writer, BatchReader batches, WriteAccount account) {
      return copyShared(table, lanes, writer, batches, account);
    }

    @Override
    void publish(PgSession session) throws SQLException {
      if (publication != null || kept) {
        // Logical replication does not carry the rewrite that this is. A logged table stays as it
        // is.
        session.execute("ALTER TABLE " + table.sql() + " SET LOGGED");
      }
      if (!table.sql().equals(Sql.name(schema, table.relationName()))) {
        createSchema(session);
        session.execute("ALTER TABLE " + table.sql() + " SET SCHEMA " + Sql.name(schema));
      }
      try {
        session.execute(
            "ALTER TABLE %s RENAME TO %s"
                .formatted(
                    Sql.name(schema, table.relationName()), Sql.name(request.name().name())));
      } catch (SQLException e) {
        if (!ServerErrors.is(e, "42P07", "42710", "23505")) {
          throw e;
        }
        throw refusal(
            ErrorCode.TABLE_EXISTS,
            request,
            "a table or type of that name appeared during the load; use --mode append or replace, or another --table");
      }
      for (String statement : finishing()) {
        session.execute(statement);
      }
    }

    /** Another load may be creating the same schema: then this one waits for it, and goes on. */
    private void createSchema(PgSession session) throws SQLException {
      if (session.isTrue("to_regnamespace(" + Sql.literal(Sql.name(schema)) + ") IS NOT NULL")) {
        return;
      }
      try {
        session.execute(
            "SAVEPOINT waybill_schema; CREATE SCHEMA "
                + Sql.name(schema)
                + "; RELEASE waybill_schema");
      } catch (SQLException e) {
        if (!ServerErrors.is(e, "42P06", "23505")) {
          throw e;
        }
        session.execute("ROLLBACK TO waybill_schema; RELEASE waybill_schema");
      }
    }
  }
}
