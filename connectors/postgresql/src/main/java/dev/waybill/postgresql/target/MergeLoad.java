package dev.waybill.postgresql.target;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.MergeCounts;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.legacy.MergingStage;
import dev.waybill.api.legacy.OldReceipt;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.target.WriteAccount;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.ColumnMapping;
import dev.waybill.postgresql.catalog.ColumnRules;
import dev.waybill.postgresql.catalog.Grants;
import dev.waybill.postgresql.catalog.PgTable;
import dev.waybill.postgresql.catalog.PgTable.Trait;
import dev.waybill.postgresql.catalog.Sequences;
import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.connect.Sql;
import dev.waybill.postgresql.copy.CopyDestination;
import dev.waybill.postgresql.encode.RowFormat;
import dev.waybill.postgresql.type.PgType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** A merge: the rows fill a stage, over several connections if they can, and join the table. */
final class MergeLoad implements TableLoad {
  private static final String TEMPORARY = "pg_temp";

  private final TableRequest request;
  private final PgTable relation;
  private final int jobs;
  private final List<PgType> types = new ArrayList<>();
  private final List<ColumnMapping> mappings = new ArrayList<>();
  private final String definitions;
  private final List<String> notices = new ArrayList<>();
  private final Map<String, ColumnRules> rules;
  private final Sequences sequences;

  /** Whether other connections can see the stage, which a temporary table rules out. */
  private final boolean shared;

  MergeLoad(PgSession session, TableRequest request, PgTable relation, LoadContext context)
      throws SQLException {
    this.request = request;
    this.relation = relation;
    this.jobs = context.jobs();
    if (relation.has(Trait.VIEW, Trait.FOREIGN, Trait.RULES)) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          CopyDestination.cannotLoad(request.name())
              + ": a view, a foreign table or a table with rules takes no merge; merge into the table behind it");
    }
    rules = ColumnRules.of(session, relation);
    for (Column column : request.columns()) {
      PgTable.Attribute attribute = relation.column(column.name());
      types.add(attribute.type());
      mappings.add(TableLoad.mapping(column, attribute.typeName(), attribute.type()));
    }
    definitions = StageColumns.of(session, request, relation, rules);
    sequences = Sequences.plan(session, relation, request.columns());
    notices.addAll(sequences.notices());
    shared =
        session.isTrue(
            "has_schema_privilege(%s, 'CREATE') AND (%s OR NOT has_database_privilege(current_database(), 'TEMP'))"
                .formatted(Sql.literal(relation.schema()), jobs > 1));
  }

  @Override
  public TablePlan plan() {
    return new TablePlan(request, List.copyOf(mappings), List.of(), List.copyOf(notices));
  }

  @Override
  public CopyStage stage(LoadSessions lanes, StageNames stages) {
    CopyDestination table =
        new CopyDestination(
            shared ? relation.schema() : TEMPORARY,
            shared ? stages.nextName() : stages.nextTemporaryName(),
            request.name(),
            format(),
            CopyDestination.Triggers.NONE,
            null);
    if (shared) {
      lanes.share(
          lanes.first(),
          table.action(),
          session -> {
            session.execute("CREATE UNLOGGED TABLE %s (%s)".formatted(table.sql(), definitions));
            Grants.shareWithReaders(session, table.sql(), relation.sql());
            return true;
          });
    } else {
      lanes
          .main()
          .execute(table.action(), "CREATE TABLE %s (%s)".formatted(table.sql(), definitions));
    }
    return new KeyedStage(table, lanes);
  }

  @Override
  public RowFormat format() {
    return new RowFormat(mappings, types);
  }

  @Override
  public String createStage(PgSession session, String name) {
    return "CREATE TABLE %s (%s)".formatted(name, definitions);
  }

  @Override
  public CopyStage filled(CopyDestination table, LoadSessions lanes, Consumer<String> notice) {
    KeyedStage stage = new KeyedStage(table, lanes);
    stage.notice = notice;
    return stage;
  }

  private final class KeyedStage extends CopyStage implements MergingStage {
    private final LoadSessions lanes;
    private volatile Consumer<String> notice = unused -> {};

    KeyedStage(CopyDestination table, LoadSessions lanes) {
      super(table, lanes.main(), table.sql());
      this.lanes = lanes;
    }

    @Override
    public int maxWriters() {
      return shared ? jobs : 1;
    }

    @Override
    public OldReceipt write(int writer, BatchReader batches, WriteAccount account) {
      notice = account::notice;
      return shared
          ? copyShared(table, lanes, writer, batches, account)
          : copyOn(table, lanes.main(), writer, batches, account);
    }

    @Override
    public MergeCounts merge() {
      MergeStatements merge = new MergeStatements(request, relation, rules, table.sql());
      return table.stored() == 0
          ? new MergeCounts(0, 0, 0)
          : lanes
              .main()
              .call(table.action(), session -> merge.run(session, table.stored(), notice));
    }

    @Override
    void publish(PgSession session) throws SQLException {
      session.execute("DROP TABLE " + table.sql());
      sequences.advance(session);
    }
  }
}
