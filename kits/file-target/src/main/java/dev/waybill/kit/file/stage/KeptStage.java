package dev.waybill.kit.file.stage;

import dev.waybill.api.LoadContext;
import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.target.Receipt;
import dev.waybill.api.target.SplitWriter;
import dev.waybill.api.target.StagedTable;
import dev.waybill.api.target.TablePlan;
import dev.waybill.kit.file.resume.KeptFiles;
import dev.waybill.kit.file.table.Placement;
import dev.waybill.kit.file.table.StagedFile;
import dev.waybill.kit.file.table.TableUpdate;
import java.util.List;

/** A table whose finished splits are kept, by this process or by an earlier one. */
public final class KeptStage extends FileStage {
  private final KeptFiles kept;
  private final int maxWriters;

  public KeptStage(
      TablePlan plan, TableUpdate update, KeptFiles kept, int maxWriters, LoadContext context) {
    super(plan, update, context);
    this.kept = kept;
    this.maxWriters = maxWriters;
  }

  @Override
  public int maxWriters() {
    return maxWriters;
  }

  @Override
  public SplitWriter open(int split) {
    return FileSplitWriter.open(
        split,
        staged,
        () -> kept.newPath(split),
        (files, note) -> {
          kept.keep(split, staged.layout().digest(), files, note);
          return List.of();
        },
        context);
  }

  @Override
  public StagedTable seal(List<Receipt> receipts) {
    Placement placement = update.placement();
    String layout = staged.layout().digest();
    List<StagedFile> files =
        receipts.stream().flatMap(receipt -> kept.files(receipt.split(), layout).stream()).toList();
    if (merge != null) {
      try (Closer closer = new Closer()) {
        FileMerge.stage(
            staged, staged.read(files, placement::io).open(connection(), closer), connection());
      }
      return sealForMerge();
    }

    List<StagedFile> links =
        files.stream().map(file -> kept.link(file, placement.newPath())).toList();
    return sealFiles(staged.place(links, placement, connection()), placement::io);
  }
}
