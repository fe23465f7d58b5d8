package dev.waybill.engine.stage;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.LoadContext;
import dev.waybill.api.TableName;
import dev.waybill.api.schema.TableSchema.Field;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.Scan;
import dev.waybill.api.source.SourceTable;
import dev.waybill.api.target.Migration;
import dev.waybill.api.target.StagedTable;
import dev.waybill.api.type.Column;
import dev.waybill.engine.repeat.ReadAgainException;
import dev.waybill.engine.transfer.ValueCheck;
import dev.waybill.engine.verify.Checksums;
import dev.waybill.engine.verify.RowHashes;
import java.util.List;
import java.util.Map;

/**
 * Compares what a migration's target computes with what the source has. A translation may know the
 * words, and still differ for some values, as {@code upper} does for accents.
 *
 * @param sources by the target's names
 */
public record ComputedCheck(
    Migration migration, Map<TableName, SourceTable> sources, LoadContext context) {

  /** Starts the load again, with each column that differs as an ordinary one. */
  void run(TableName table, StagedTable staged) {
    Map<String, Field> names = migration.translatedColumns(table);
    Scan stored = names.isEmpty() ? null : staged.read(List.copyOf(names.values()));
    if (stored == null) {
      return;
    }
    List<String> own = List.copyOf(names.keySet());
    Scan given =
        requireNonNull(sources.get(table))
            .withColumns(own)
            .plan(ReadRequest.DEFAULT.withEvidence(ReadRequest.Evidence.EVERYTHING));
    List<Column> columns =
        own.stream()
            .map(
                name ->
                    given.columns().stream()
                        .filter(column -> column.name().equals(name))
                        .findFirst()
                        .orElseThrow())
            .toList();
    List<Integer> differing =
        checksums(given, columns, columns)
            .differingColumns(checksums(stored, stored.columns(), columns));
    if (!differing.isEmpty()) {
      migration.keepValues(table, differing.stream().map(own::get).toList());
      throw new ReadAgainException();
    }
  }

  private Checksums checksums(Scan scan, List<Column> columns, List<Column> comparedAs) {
    return ValueCheck.checksums(
        scan, duckDb -> new RowHashes(columns, comparedAs, duckDb), context);
  }
}
