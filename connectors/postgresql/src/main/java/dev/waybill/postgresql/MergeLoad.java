package dev.waybill.postgresql;

import static java.util.stream.Collectors.joining;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.MergeCounts;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.target.ColumnMapping;
import dev.waybill.api.target.MergingStage;
import dev.waybill.api.target.Receipt;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.target.WriteAccount;
import dev.waybill.api.type.Column;
import dev.waybill.postgresql.Relation.Trait;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** A merge: the rows fill a stage, over several connections if they can, and join the table. */
final class MergeLoad implements TableLoad {
  private static final String TEMPORARY = "pg_temp";

  /** The checks that the loaded columns alone decide. */
  private static final String CHECKS =
      """
      SELECT format('CONSTRAINT %%I CHECK (%%s)', conname, pg_get_expr(conbin, conrelid))
      FROM pg_constraint
      WHERE contype = 'c' AND convalidated AND conrelid = %1$s AND conkey <@ ARRAY(
        SELECT attnum FROM pg_attribute WHERE attrelid = %1$s AND attnum > 0 AND attname IN (%2$s))""";

  private final TableRequest request;
  private final Relation relation;
  private final int jobs;
  private final List<PgType> types = new ArrayList<>();
  private final List<ColumnMapping> mappings = new ArrayList<>();
  private final List<String> definitions = new ArrayList<>();
  private final List<String> notices = new ArrayList<>();
  private final Map<String, ColumnRules> rules;
  private final Sequences sequences;

  /** Whether other connections can see the stage, which a temporary table rules out. */
  private final boolean shared;

  MergeLoad(Session session, TableRequest request, Relation relation, LoadContext context)
      throws SQLException {
    this.request = request;
    this.relation = relation;
    this.jobs = context.jobs();
    if (relation.has(Trait.VIEW, Trait.FOREIGN, Trait.RULES)) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          CopyTable.cannotLoad(request.name())
              + ": a view, a foreign table or a table with rules takes no merge; merge into the table behind it");
    }
    rules = ColumnRules.of(session, relation);
    // With the table's constraints the stage refuses a row while its line is known. A trigger
    // may yet mend such a row.
    boolean constrained = !relation.has(Trait.BEFORE_TRIGGERS);
    for (Column column : request.columns()) {
      Relation.Attribute attribute = relation.column(column.name());
      ColumnRules own = rules.getOrDefault(column.name(), ColumnRules.NONE);
      types.add(attribute.type());
      mappings.add(TableLoad.mapping(column, attribute.typeName(), attribute.type()));
      definitions.add(
          "%s %s%s%s"
              .formatted(
                  Sql.name(column.name()),
                  attribute.typeName(),
                  own.collation(),
                  constrained && own.notNull() ? " NOT NULL" : ""));
    }
    if (constrained) {
      String names =
          mappings.stream().map(column -> Sql.literal(column.name())).collect(joining(", "));
      definitions.addAll(session.texts(CHECKS.formatted(relation.oid(), names)));
    }
    sequences = Sequences.plan(session, relation, request.columns());
    notices.addAll(sequences.notices());
    // Default privileges would open a shared stage to those whom policies keep from the rows.
    shared =
        session.isTrue(
            "has_schema_privilege(%s, 'CREATE') AND (%s OR NOT has_database_privilege(current_database(), 'TEMP'))"
                .formatted(
                    Sql.literal(relation.schema()), jobs > 1 && !relation.has(Trait.POLICIES)));
  }

  @Override
  public TablePlan plan() {
    return new TablePlan(request, List.copyOf(mappings), List.of(), List.copyOf(notices));
  }

  @Override
  public CopyStage stage(Lanes lanes, Stages stages) {
    CopyTable table =
        new CopyTable(
            shared ? relation.schema() : TEMPORARY,
            shared ? stages.nextName() : stages.nextTemporaryName(),
            request.name(),
            new RowFormat(mappings, types),
            CopyTable.Triggers.NONE,
            null);
    String create = shared ? "CREATE UNLOGGED TABLE %s (%s)" : "CREATE TABLE %s (%s)";
    (shared ? lanes.first() : lanes.main())
        .execute(table.action(), create.formatted(table.sql(), String.join(", ", definitions)));
    return new KeyedStage(table, lanes);
  }

  private final class KeyedStage extends CopyStage implements MergingStage {
    private final Lanes lanes;
    private volatile Consumer<String> notice = unused -> {};

    KeyedStage(CopyTable table, Lanes lanes) {
      super(table, lanes.main(), table.sql());
      this.lanes = lanes;
    }

    @Override
    public int maxWriters() {
      return shared ? jobs : 1;
    }

    @Override
    public Receipt write(int writer, BatchReader batches, WriteAccount account) {
      notice = account::notice;
      return copyThrough(shared ? lanes::next : lanes::main, writer, batches, account);
    }

    @Override
    public MergeCounts merge() {
      Merge merge = new Merge(request, relation, rules, table.sql());
      return table.stored() == 0
          ? new MergeCounts(0, 0, 0)
          : lanes
              .main()
              .call(table.action(), session -> merge.run(session, table.stored(), notice));
    }

    @Override
    void publish(Session session) throws SQLException {
      session.execute("DROP TABLE " + table.sql());
      sequences.advance(session);
    }
  }
}
