package dev.waybill.kit.file.stage;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.target.Receipt;
import dev.waybill.api.target.SplitWriter;
import dev.waybill.api.target.StagedTable;
import dev.waybill.api.target.TablePlan;
import dev.waybill.kit.file.table.FileLayout;
import dev.waybill.kit.file.table.StagedFile;
import dev.waybill.kit.file.table.TableUpdate;
import dev.waybill.kit.file.table.TaskArea;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** A table that a cluster's tasks write. Of all their attempts, only those with a receipt count. */
public final class TaskStage extends FileStage {
  private record TaskOpener(FileLayout layout, boolean partitioned, TaskArea.Access area)
      implements SplitWriter.Opener {
    @Override
    public SplitWriter open(TablePlan plan, int split, String attempt, LoadContext context) {
      WriterThreads.fit(partitioned, context);
      return FileSplitWriter.open(
          split,
          new StagedFiles(plan, layout),
          area.open(layout, attempt, context),
          FileSplitWriter.Finish.LIST_ALL,
          context);
    }
  }

  private final TaskArea area;
  private final boolean partitioned;

  public TaskStage(TablePlan plan, TableUpdate update, boolean partitioned, LoadContext context) {
    super(plan, update, context);
    this.partitioned = partitioned;
    area = update.taskArea();
  }

  @Override
  public SplitWriter open(int split) {
    throw new IllegalStateException("tasks write this table");
  }

  @Override
  public SplitWriter.Opener opener() {
    return new TaskOpener(staged.layout(), partitioned, area.access());
  }

  @Override
  public StagedTable seal(List<Receipt> receipts) {
    List<StagedFile> listed = filesOf(receipts);
    List<StagedFile> further = area.closeToTasks(listed);
    Map<String, Long> others = new HashMap<>(area.list());
    for (StagedFile file : listed) {
      if (!Objects.equals(others.remove(file.path()), file.bytes())) {
        throw new LoadException(
            ErrorCode.TARGET_FAILED,
            "%s is not as a task wrote it, so nothing was loaded; see that all machines reach the same folder, and what else changes it"
                .formatted(Texts.printable(file.path())));
      }
    }
    further.forEach(file -> others.remove(file.path()));
    area.delete(List.copyOf(others.keySet()));
    return sealFiles(Stream.concat(listed.stream(), further.stream()).toList(), area::io);
  }

  @Override
  public void discard() {
    try {
      area.discard();
    } catch (LoadException e) {
      // No commit lists them.
    }
  }
}
