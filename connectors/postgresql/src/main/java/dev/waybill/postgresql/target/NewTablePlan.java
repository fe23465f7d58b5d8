package dev.waybill.postgresql.target;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.ColumnMapping;
import dev.waybill.api.type.Fidelity;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.kit.sql.dialect.Comments;
import dev.waybill.kit.sql.dialect.NewSqlTable;
import dev.waybill.kit.sql.dialect.StageTable;
import dev.waybill.kit.sql.dialect.TableWork;
import dev.waybill.postgresql.catalog.Grants;
import dev.waybill.postgresql.catalog.NativeTypes;
import dev.waybill.postgresql.catalog.PgTable;
import dev.waybill.postgresql.catalog.Publications;
import dev.waybill.postgresql.catalog.TableCatalog;
import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.connect.ServerErrors;
import dev.waybill.postgresql.connect.Sql;
import dev.waybill.postgresql.copy.CopyDestination;
import dev.waybill.postgresql.copy.SharedSession;
import dev.waybill.postgresql.encode.RowFormat;
import dev.waybill.postgresql.stage.CopyStage;
import dev.waybill.postgresql.stage.LoadSessions;
import dev.waybill.postgresql.stage.StageRegistry;
import dev.waybill.postgresql.type.PgType;
import dev.waybill.postgresql.type.PostgresTypes;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A new table: filled under another name over several connections, and renamed by the commit. */
final class NewTablePlan implements PgTablePlan {
  private static final int MOST_COLUMNS = 1600;
  private static final Set<String> SYSTEM_COLUMNS =
      Set.of("tableoid", "xmin", "cmin", "xmax", "cmax", "ctid");

  private final TableRequest request;
  private final String schema;
  private final boolean schemaExists;

  /** The publication that will carry the table, if any. */
  private final @Nullable String publication;

  private final boolean marked;

  private final List<PgType> types = new ArrayList<>();
  private final List<ColumnMapping> mappings = new ArrayList<>();

  private NewTablePlan(
      TableRequest request, String schema, boolean schemaExists, Publications publications) {

    this.request = request;
    this.schema = schema;
    this.schemaExists = schemaExists;

    publication = publications.ofNewTablesIn(schema);
    marked = publications.wouldHaltAt(schema);
  }

  /** Gives each column the type that it has in the source, if that is known here. */
  private NewTablePlan withTypes(PgSession session, NativeTypes nativeTypes) throws SQLException {
    for (Column column : request.columns()) {
      NativeTypes.Found same = nativeTypes.find(session, column.nativeType());
      PgType type = same == null ? PostgresTypes.forNewColumn(column.type()) : same.type();
      types.add(type);
      mappings.add(
          same == null
              ? PgTablePlan.mapping(column, type.spelling(), type)
              : PgTablePlan.mapping(column, same.spelling(), type, Fidelity.EXACT));
    }
    return this;
  }

  static NewTablePlan plan(
      PgSession session,
      TableRequest request,
      TableCatalog catalog,
      NativeTypes nativeTypes,
      Publications publications)
      throws SQLException {
    checkColumns(request);
    PgTable dropped = request.dropped() == null ? null : catalog.find(session, request.name());
    String wanted = dropped == null ? request.name().schema() : dropped.schema();
    if (wanted == null) {
      String current = catalog.schema(session, null);
      if (current == null) {
        throw refusal(
            ErrorCode.INVALID_OPTION,
            request,
            "the search_path names no schema that this user may use; write --table SCHEMA.NAME");
      }
      return new NewTablePlan(request, current, true, publications).withTypes(session, nativeTypes);
    }
    if (wanted.getBytes(UTF_8).length > Sql.MAX_NAME_BYTES) {
      throw refusal(
          ErrorCode.INVALID_OPTION, request, "a schema's name has at most 63 bytes; shorten it");
    }
    String found = catalog.schema(session, wanted);
    return new NewTablePlan(request, requireNonNullElse(found, wanted), found != null, publications)
        .withTypes(session, nativeTypes);
  }

  static void checkColumns(TableRequest request) {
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
    if (request.dropped() != null) {
      statements.add("DROP TABLE " + finalName());
    }
    statements.add("CREATE TABLE " + definition(finalName(), i -> " NOT NULL"));
    statements.addAll(finishing());
    index().ifPresent(index -> statements.add(index.statement()));
    return new TablePlan(request, List.copyOf(mappings), statements, notices());
  }

  private List<String> notices() {
    List<String> notices = new ArrayList<>();
    String carrier = "publication " + Texts.quote(String.valueOf(publication));
    if (marked) {
      notices.add(
          "%s will carry this table, and a subscriber that lacks it halts at its next change; %s"
              .formatted(carrier, Publications.stepsFor(finalName())));
    }
    // A key that may hold NULLs cannot be the replica identity.
    if (publication != null && index().isPresent() && request.primaryKey().isEmpty()) {
      notices.add(
          carrier
              + " needs a primary key or REPLICA IDENTITY FULL on this table before a merge can update its rows");
    }
    return List.copyOf(notices);
  }

  /** The table, with its schema. */
  TableName created() {
    return new TableName(schema, request.name().name());
  }

  private Optional<MergeKeyIndex> index() {
    List<String> key = TableWork.of(request).newIndex();
    List<String> names = mappings.stream().map(ColumnMapping::name).toList();
    return key.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new MergeKeyIndex(
                finalName(),
                key,
                key.stream().map(column -> types.get(names.indexOf(column))).toList()));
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
    statements.addAll(
        new Comments(Sql::name, Sql::literal)
            .on("TABLE", finalName(), request.comment(), request.columns()));
    return statements;
  }

  @Override
  public RowFormat format() {
    return new RowFormat(mappings, types);
  }

  /** The stage becomes the table, and has the privileges that the table will have. */
  @Override
  public String createKeptStage(PgSession session, String name) throws SQLException {
    session.execute("CREATE TABLE " + stageDefinition(name));
    return name;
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

  /** The table within one attempt's transaction. */
  NewSqlTable in(LoadSessions sessions, StageRegistry stages) {
    return new Renamed(sessions, stages);
  }

  private final class Renamed extends PostgresTable implements NewSqlTable {
    /** False for a stage that an earlier run has made, perhaps under other publications. */
    private boolean knownLogged;

    /** The statements that give the table the privileges of the one that it replaces. */
    private List<String> inherited = List.of();

    Renamed(LoadSessions sessions, StageRegistry stages) {
      super(sessions, stages, request.name(), finalName());
    }

    /** Only a table that has been committed can be filled over several connections. */
    @Override
    public Creation creation() {
      return Creation.RENAME;
    }

    @Override
    public @Nullable StageTable writeDirectly(Runnable makeRoom) {
      return null;
    }

    @Override
    public StageTable createStage() {
      // In its own schema, a stage gets the default privileges that the table should have.
      String stageSchema = schemaExists ? schema : stages.schema(sessions, action());
      String stageName = stages.nextName();
      String stage = Sql.name(stageSchema, stageName);
      // No publication carries an unlogged table. Its rows would halt a subscriber that lacks it.
      knownLogged = publication == null;
      String create =
          (knownLogged ? "CREATE TABLE " : "CREATE UNLOGGED TABLE ") + stageDefinition(stage);
      return new CopyStage.Parallel(
          stage,
          CopyDestination.stage(stageSchema, stageName, shown, format(), null),
          sessions,
          session -> session.execute(create),
          request.inspected());
    }

    @Override
    public void dropOld() {
      inherited =
          sessions
              .main()
              .call(action(), session -> DroppedTable.drop(session, request.name(), finalName()));
    }

    @Override
    public void rename(StageTable stage) {
      SharedSession main = sessions.main();
      String staged = stage.name();
      if (!knownLogged) {
        // Logical replication does not carry this rewrite. A logged table stays as it is.
        main.executeLater(action(), "ALTER TABLE " + staged + " SET LOGGED");
      }
      // The name of a stage has no dot.
      String moved = Sql.name(schema) + staged.substring(staged.lastIndexOf('.'));
      if (!moved.equals(staged)) {
        stages.ensureSchema(main, action(), schema);
        main.executeLater(action(), "ALTER TABLE " + staged + " SET SCHEMA " + Sql.name(schema));
      }
      main.executeLater(
          "ALTER TABLE " + moved + " RENAME TO " + Sql.name(shown.name()),
          error ->
              ServerErrors.is(error, "42P07", "42710", "23505")
                  ? refusal(
                      ErrorCode.TABLE_EXISTS,
                      request,
                      "a table or type of that name appeared during the load; use --mode append or replace, or another --table")
                  : ServerErrors.of(action(), error));
    }

    @Override
    public void finish() {
      if (!inherited.isEmpty()) {
        sessions.main().run(action(), session -> Grants.revokeAll(session, finalName()));
      }
      Stream.concat(inherited.stream(), finishing().stream())
          .forEach(statement -> sessions.main().executeLater(action(), statement));
      index().ifPresent(index -> sessions.main().run(action(), index::build));
    }
  }
}
