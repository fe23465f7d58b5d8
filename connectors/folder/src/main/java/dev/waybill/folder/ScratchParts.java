package dev.waybill.folder;

import dev.waybill.api.ScratchBudget;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.run.ScratchSpace;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.type.Column;
import dev.waybill.files.disk.Disk;
import dev.waybill.sql.ArrowImport;
import dev.waybill.sql.BatchShape;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.RowRule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;

/** Files that wait in scratch space for their upload. Closing deletes them. */
final class ScratchParts implements AutoCloseable {
  private static final String SCRATCH = "to the scratch folder (see --temp-dir)";

  private final Path folder;
  private final PartsStage stage;
  private final BatchShape shape;
  private final ScratchBudget.Claim claim;

  ScratchParts(
      DuckDb instance,
      TablePlan plan,
      StoredTable table,
      Encoding encoding,
      ScratchBudget.Claim claim) {
    this.claim = claim;
    try {
      folder = Files.createTempDirectory(instance.context().scratch().get(), "upload-");
    } catch (IOException e) {
      throw Disk.failure(SCRATCH, e);
    }
    stage = new PartsStage(instance, plan, table, encoding, folder.resolve("rows.part"), SCRATCH);
    shape =
        new BatchShape(
            plan.columns().stream()
                .map(mapping -> Column.of(mapping.name(), mapping.delivered()))
                .toList(),
            false,
            false);
  }

  PartsStage stage() {
    return stage;
  }

  ScratchBudget.Claim claim() {
    return claim;
  }

  /** Writes the rows that keep the table's rules, and returns how many those are. */
  long write(BatchReader batches) {
    try (ArrowImport rows = new ArrowImport(stage.connection(), shape, batches)) {
      String rules =
          stage.rules().stream()
              .map(RowRule::condition)
              .map(condition -> " AND " + condition)
              .collect(Collectors.joining());
      return stage.write("FROM (%s) WHERE true%s".formatted(rows.query(), rules), false).rows();
    }
  }

  /** What the files take now. */
  long bytes() {
    return files().stream().mapToLong(file -> file.toFile().length()).sum();
  }

  private List<Path> files() {
    try {
      return Disk.filesBelow(folder);
    } catch (IOException e) {
      throw Disk.failure(SCRATCH, e);
    }
  }

  @Override
  public void close() {
    stage.close();
    ScratchSpace.deleteQuietly(folder);
    claim.close();
  }
}
