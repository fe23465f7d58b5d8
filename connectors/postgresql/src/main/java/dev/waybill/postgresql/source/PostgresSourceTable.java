package dev.waybill.postgresql.source;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.source.Changes;
import dev.waybill.api.source.LowerBound;
import dev.waybill.api.source.OpenTransactions;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.Scan;
import dev.waybill.api.source.SourceName;
import dev.waybill.api.source.SourceTable;
import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.connect.Sql;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.Field;

/**
 * A table or a query's result.
 *
 * @param versioned the oids of the table and its partitions; none unless their rows tell which
 *     transaction wrote them
 * @param columns the only ones that are needed; empty for all
 * @param incomplete whether rows may be missing from it that the user expects
 */
record PostgresSourceTable(
    @Override SourceName name,
    RowSet rows,
    @Override List<TableName> childTables,
    List<Long> versioned,
    List<String> columns,
    boolean incomplete,
    Database database)
    implements SourceTable {
  /** What the tables of one source share. */
  record Database(Snapshot snapshot, CopyScanPlanner planner, RowVersions versions) {}

  @Override
  public Scan plan(ReadRequest request) {
    if (incomplete) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          SourceErrors.cannotRead(rows.description())
              + ": row-level security may hide rows from this user; connect as one with BYPASSRLS, or accept the visible rows by adding the parameter row_security=on to the URL");
    }
    return database
        .planner()
        .plan(
            rows,
            columns.isEmpty() || request.select() != null
                ? request
                : request.withSelect(Sql.names(columns)));
  }

  private SourceTable with(RowSet other) {
    return new PostgresSourceTable(
        name, other, childTables, versioned, columns, incomplete, database);
  }

  private <T> T call(PgSession.Work<T> work) {
    return database.snapshot().call(rows.description(), work);
  }

  @Override
  public SourceTable withColumns(List<String> needed) {
    // A name that differs from another only in letter case is not the server's.
    List<String> own =
        call(
            session ->
                session.describe(rows.query(null) + " LIMIT 0").stream()
                    .map(Field::getColumnLabel)
                    .toList());
    return needed.stream().allMatch(column -> Collections.frequency(own, column) == 1)
        ? new PostgresSourceTable(name, rows, childTables, versioned, needed, incomplete, database)
        : this;
  }

  @Override
  public SourceTable from(LowerBound bound) {
    return with(call(session -> CursorFilter.of(session, rows, bound)));
  }

  @Override
  public @Nullable OpenTransactions openTransactions() {
    return database.versions().openTransactions(rows, versioned);
  }

  @Override
  public @Nullable SourceTable withLateRows(
      LowerBound bound, @Nullable LowerBound floor, String mark, boolean withTies) {
    return call(session -> {
          String unseen = RowVersions.unseen(session, mark, versioned);
          return Optional.ofNullable(
              unseen == null
                  ? null
                  : CursorFilter.withLateRows(session, rows, bound, floor, unseen, withTies));
        })
        .map(this::with)
        .orElse(null);
  }

  @Override
  public @Nullable Changes changesSince(@Nullable String mark, ReadRequest request) {
    return database.versions().changesSince(rows, versioned, mark, request, this::with);
  }

  @Override
  public Instant clock() {
    return call(
        session ->
            session
                .query(
                    "SELECT clock_timestamp()",
                    row -> row.getObject(1, OffsetDateTime.class).toInstant())
                .get(0));
  }

  @Override
  public String origin() {
    return database.snapshot().address();
  }
}
