package dev.waybill.compat.lakexpress.export;

import dev.waybill.api.TableName;
import dev.waybill.api.options.CursorRange;
import dev.waybill.api.run.Resources;
import dev.waybill.compat.LoadArguments;
import dev.waybill.compat.lakexpress.credentials.PublishTarget;
import dev.waybill.compat.lakexpress.job.ExportJob;
import dev.waybill.compat.lakexpress.job.TableStreams;
import dev.waybill.compat.lakexpress.log.Watermark;
import java.util.Locale;
import java.util.Optional;

/** The two loads that a table becomes: one to its folder, and one from there to the target. */
record TableLoads(ExportJob job, Lookups lookups) {
  private static final long LEAST_MEGABYTES = 256;

  /** Exports all of a table's rows, in place of its files. */
  LoadArguments export(TableName table) {
    return toFiles(table, "replace");
  }

  /** Adds the rows that are new to a table's files. */
  LoadArguments export(IncrementalTable table, IncrementalTable.NextExport next) {
    CursorRange range = next.range();
    LoadArguments load = toFiles(table.table(), "append").option("--cursor", table.column().name());
    Optional.ofNullable(range.from()).ifPresent(from -> load.option("--cursor-from", from));
    Optional.ofNullable(range.to()).ifPresent(to -> load.option("--cursor-to", to));
    load.option("--boundary", range.boundary().name().toLowerCase(Locale.ROOT));
    Optional.ofNullable(next.condition()).ifPresent(where -> load.option("--where", where));
    return load;
  }

  private LoadArguments toFiles(TableName table, String mode) {
    LoadArguments load =
        new LoadArguments()
            .source(job.source().location())
            .option("--from-table", table.toString())
            .option("--to", job.root().location())
            .option("--table", table.schema() == null ? "{table}" : "{schema}.{table}")
            .option("--mode", mode)
            .option("--compression", job.compression());
    Optional<TableStreams> own =
        job.tableStreams().stream().filter(each -> each.table().matches(table)).findFirst();
    own.map(TableStreams::key).ifPresent(key -> load.option("--split-by", key));
    int streams =
        own.map(TableStreams::count)
            .orElseGet(
                () ->
                    job.streams() > 1
                            && job.largeTable() > 0
                            && lookups.rows(table) < job.largeTable()
                        ? 1
                        : job.streams());
    return sharingMemory(load.option("--jobs", String.valueOf(streams)));
  }

  /** Publishes all of a table's files, in place of whatever has that name. */
  LoadArguments publish(TableName table, TableName name, PublishTarget target) {
    LoadArguments load = fromFiles(table, name, target, "replace");
    if (target.kind() == PublishTarget.Kind.DUCKLAKE) {
      return load.flag("--allow-empty").flag("--evolve");
    }
    if (target.kind() == PublishTarget.Kind.MOTHERDUCK && job.storage().isStore()) {
      load.flag("--send-credentials");
    }
    return job.views()
        ? load.option("--publish", "views")
        : load.option("--publish", "tables").flag("--allow-empty");
  }

  /**
   * Publishes the files that the target has not had. It remembers which, with their rows.
   *
   * @param continues whether the table of this name holds the rows of the earlier files
   */
  LoadArguments publish(
      IncrementalTable increment,
      Watermark mark,
      boolean continues,
      TableName name,
      PublishTarget target) {
    if (increment.spec().merges()) {
      return fromFiles(increment.table(), name, target, "merge")
          .option("--key", String.join(",", increment.key()))
          .option("--cursor", increment.column().name())
          .option("--cursor-name", mark.firstRun())
          .flag("--new-files")
          .flag("--evolve");
    }
    if (job.views()) {
      return publish(increment.table(), name, target);
    }
    LoadArguments load =
        fromFiles(increment.table(), name, target, continues ? "append" : "replace")
            .flag("--new-files")
            .flag("--evolve");
    return continues ? load : load.flag("--allow-empty");
  }

  private LoadArguments fromFiles(
      TableName table, TableName name, PublishTarget target, String mode) {
    LoadArguments load =
        new LoadArguments()
            .source(job.folder(table).location())
            .option("--to", target.location())
            .option("--table", name.toString().replace("{", "{{"))
            .option("--mode", mode);
    if (target.kind() == PublishTarget.Kind.DUCKLAKE) {
      load.option("--data-path", target.dataPath(job.storage(), lookups.cancellation()))
          .option("--compression", job.compression());
    }
    return sharingMemory(load);
  }

  /** Loads that run at once share what one would take. */
  private LoadArguments sharingMemory(LoadArguments load) {
    long megabytes = Resources.of(null, null, null, null).memory() >> 20;
    return job.tablesAtOnce() == 1
        ? load
        : load.option("--memory", Math.max(LEAST_MEGABYTES, megabytes / job.tablesAtOnce()) + "MB");
  }
}
