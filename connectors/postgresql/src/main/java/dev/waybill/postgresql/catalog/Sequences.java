package dev.waybill.postgresql.catalog;

import dev.waybill.api.Texts;
import dev.waybill.api.type.Column;
import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.connect.Sql;
import dev.waybill.postgresql.type.PgType.Family;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;

/** The sequences behind loaded columns, which would otherwise hand out the loaded values again. */
public final class Sequences {
  // An identity column owns its sequence. A serial column, or any other, names it in its default.
  private static final String FIND =
      """
      SELECT attname, seqrelid::regclass::text, seqincrement > 0, seqmin, seqmax,
        has_sequence_privilege(seqrelid, 'UPDATE') AND has_sequence_privilege(seqrelid, 'SELECT')
          AND has_column_privilege(attrelid, attnum, 'SELECT')
      FROM pg_attribute JOIN pg_sequence ON seqrelid IN (
        SELECT objid FROM pg_depend
        WHERE refclassid = 'pg_class'::regclass AND refobjid = attrelid AND refobjsubid = attnum
          AND classid = 'pg_class'::regclass AND deptype = 'i'
        UNION ALL
        SELECT refobjid FROM pg_attrdef d JOIN pg_depend ON objid = d.oid
        WHERE adrelid = attrelid AND adnum = attnum AND classid = 'pg_attrdef'::regclass
          AND refclassid = 'pg_class'::regclass AND pg_get_expr(adbin, adrelid) ~ '^nextval\\([^()]*\\)$')
      WHERE (atthasdef OR attidentity <> '') AND attrelid = table_id""";

  private static final Set<Family> COUNTERS =
      Set.of(Family.SMALLINT, Family.INTEGER, Family.BIGINT, Family.NUMERIC);

  private record Sequence(
      String column, String sql, boolean ascends, long least, long most, boolean permitted) {}

  private final PgTable relation;
  private final List<Sequence> sequences;

  private Sequences(PgTable relation, List<Sequence> sequences) {
    this.relation = relation;
    this.sequences = sequences;
  }

  public static Sequences plan(PgSession session, PgTable relation, List<Column> loaded)
      throws SQLException {
    List<String> names = loaded.stream().map(Column::name).toList();
    List<Sequence> all =
        relation.lookUp(
            session,
            FIND,
            row ->
                new Sequence(
                    row.getString(1),
                    row.getString(2),
                    row.getBoolean(3),
                    row.getLong(4),
                    row.getLong(5),
                    row.getBoolean(6)));
    return new Sequences(
        relation,
        all.stream()
            .filter(sequence -> names.contains(sequence.column()))
            .filter(
                sequence -> COUNTERS.contains(relation.column(sequence.column()).type().family()))
            .toList());
  }

  public boolean isEmpty() {
    return sequences.isEmpty();
  }

  public List<String> notices() {
    return sequences.stream()
        .filter(sequence -> !sequence.permitted())
        .map(
            sequence ->
                "this user may not advance sequence %s past the values loaded into column %s; have its owner run setval"
                    .formatted(Texts.quote(sequence.sql()), Texts.quote(sequence.column())))
        .toList();
  }

  /** Moves each sequence forward, never back, to the farthest value that it could hand out. */
  public void advance(PgSession session) throws SQLException {
    for (Sequence sequence : sequences) {
      if (!sequence.permitted()) {
        continue;
      }
      // Two statements, so that no scan lies between reading the sequence and setting it.
      for (String farthest : session.texts(farthest(sequence))) {
        session.execute(
            "SELECT setval(%s, %s) FROM %s WHERE %2$s %s last_value"
                .formatted(
                    Sql.literal(sequence.sql()),
                    farthest,
                    sequence.sql(),
                    sequence.ascends() ? ">=" : "<="));
      }
    }
  }

  private String farthest(Sequence sequence) {
    return "SELECT %s(%s)::bigint FROM %s WHERE %2$s BETWEEN %s AND %s"
        .formatted(
            sequence.ascends() ? "max" : "min",
            Sql.name(sequence.column()),
            relation.sql(),
            sequence.least(),
            sequence.most());
  }
}
