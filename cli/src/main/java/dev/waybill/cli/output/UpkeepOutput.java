package dev.waybill.cli.output;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.waybill.api.Texts;
import dev.waybill.kit.file.upkeep.FileCount;
import dev.waybill.kit.file.upkeep.UpkeepReport;
import dev.waybill.kit.file.upkeep.UpkeepRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** What compact, expire, cleanup and maintain print. */
public final class UpkeepOutput {
  private UpkeepOutput() {}

  public static String text(UpkeepReport report, Set<UpkeepRequest.Step> steps, boolean dryRun) {
    List<String> lines = new ArrayList<>();
    if (steps.contains(UpkeepRequest.Step.COMPACT)) {
      String flushed =
          report.flushedRows() == 0
              ? ""
              : " and " + Texts.count(report.flushedRows(), "inlined change");
      lines.add(
          report.replaced().files() + report.flushedRows() == 0
              ? "Nothing to compact"
              : dryRun
                  ? "Would compact " + report.replaced() + flushed
                  : "Compacted %s%s into %s"
                      .formatted(report.replaced(), flushed, report.written()));
    }
    if (steps.contains(UpkeepRequest.Step.EXPIRE)) {
      lines.add(
          "%s %s, which alone had %s"
              .formatted(
                  dryRun ? "Would expire" : "Expired",
                  Texts.count(report.expiredSnapshots(), "snapshot"),
                  report.released()));
    }
    if (steps.contains(UpkeepRequest.Step.CLEANUP) || !report.deleted().isEmpty()) {
      lines.add((dryRun ? "Would delete " : "Deleted ") + report.deletedCount());
      if (dryRun) {
        report.deleted().keySet().forEach(path -> lines.add("  " + Texts.printable(path)));
      }
    }
    return String.join("\n", lines) + "\n";
  }

  public static String json(UpkeepReport report, boolean dryRun) {
    ObjectNode object =
        JsonNodeFactory.instance.objectNode().put("status", dryRun ? "dry_run" : "done");
    put(object, "replaced", report.replaced());
    put(object, "written", report.written());
    object
        .put("flushed_rows", report.flushedRows())
        .put("expired_snapshots", report.expiredSnapshots());
    put(object, "released", report.released());
    report
        .deleted()
        .keySet()
        .forEach(put(object, "deleted", report.deletedCount()).putArray("paths")::add);
    report.notices().forEach(object.putArray("notices")::add);
    return Texts.printable(object.toString()) + "\n";
  }

  private static ObjectNode put(ObjectNode parent, String name, FileCount count) {
    return parent.putObject(name).put("files", count.files()).put("bytes", count.bytes());
  }
}
