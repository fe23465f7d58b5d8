package dev.waybill.postgresql.schema;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.TableName;
import dev.waybill.api.schema.DatabaseSchema;
import dev.waybill.api.schema.DatabaseSchema.OtherObject;
import dev.waybill.api.schema.DatabaseSchema.Sequence;
import dev.waybill.api.schema.SchemaStep;
import dev.waybill.api.schema.SqlFunction;
import dev.waybill.api.schema.SqlSyntax;
import dev.waybill.api.schema.SqlSyntax.Trait;
import dev.waybill.api.schema.TableSchema;
import dev.waybill.api.schema.TableSchema.Field;
import dev.waybill.api.schema.TableSchema.Identity;
import dev.waybill.api.source.TableSelection;
import dev.waybill.kit.sql.schema.CatalogReader;
import dev.waybill.postgresql.connect.PgSession;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongBinaryOperator;
import java.util.function.UnaryOperator;

/** Reads a database's schema within a source's snapshot. */
public final class PostgresCatalog {

  public static final SqlSyntax SYNTAX =
      new SqlSyntax(
          "PostgreSQL",
          Set.of(
              Trait.DOLLAR_QUOTES,
              Trait.STRICT_BOOLEANS,
              Trait.INTEGER_DIVISION,
              Trait.FLOATS_ROUND_TO_EVEN),
          Map.of(
              "gen_random_uuid", SqlFunction.NEW_UUID,
              "transaction_timestamp", SqlFunction.NOW,
              "statement_timestamp", SqlFunction.NOW,
              "clock_timestamp", SqlFunction.NOW));

  private final PgSession session;
  private final String defaultSchema;
  private final CatalogReader reader;

  /**
   * The session's search path must be empty, so that the server writes each name with its schema.
   */
  public PostgresCatalog(PgSession session, String defaultSchema, List<TableName> tables) {
    this.session = session;
    this.defaultSchema = defaultSchema;
    reader = new CatalogReader(session::query, CatalogSql.QUERIES, tables);
  }

  /** The tables alone, with no true value for their identities. */
  public DatabaseSchema tables() throws SQLException {
    return DatabaseSchema.of(SYNTAX, defaultSchema, reader.tables());
  }

  /** For another system. */
  public DatabaseSchema read(TableSelection selection) throws SQLException {
    DatabaseSchema schema = reader.read(SYNTAX, defaultSchema, selection);
    List<Long> oids = new ArrayList<>(schema.sequences().stream().map(Sequence::next).toList());
    for (TableSchema table : schema.tables()) {
      for (Field field : table.fields()) {
        if (field.value() instanceof Identity identity) {
          oids.add(identity.next());
        }
      }
    }
    Map<Long, SequenceState> states = SequenceState.read(session, oids);
    LongBinaryOperator next = (oid, increment) -> requireNonNull(states.get(oid)).next(increment);
    UnaryOperator<Field> counted =
        field ->
            field.value() instanceof Identity own
                ? field.withValue(
                    own.with(next.applyAsLong(own.next(), own.increment()), own.sequence()))
                : field;
    return new DatabaseSchema(
        SYNTAX,
        defaultSchema,
        schema.tables().stream().map(table -> table.mapFields(counted)).toList(),
        schema.views(),
        schema.sequences().stream()
            .map(each -> each.with(each.name(), next.applyAsLong(each.next(), each.increment())))
            .toList(),
        schema.others(),
        List.of());
  }

  /** For another PostgreSQL: with the script of a dump that is running on the same snapshot. */
  public DatabaseSchema dumped(PgDump dump, DumpSelection selection) throws SQLException {
    List<TableSchema> tables = reader.tables();
    List<OtherObject> others =
        new ArrayList<>(session.query(CatalogSql.NEVER_CARRIED, CatalogReader::other));
    List<SchemaStep> script =
        new DumpScript(
                session, selection.choose(dump.entries(), others::add), selection, others::add)
            .steps();
    return new DatabaseSchema(SYNTAX, defaultSchema, tables, List.of(), List.of(), others, script);
  }
}
