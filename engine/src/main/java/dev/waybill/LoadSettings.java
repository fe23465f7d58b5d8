package dev.waybill;

import dev.waybill.api.Absent;
import dev.waybill.api.ChangedFiles;
import dev.waybill.api.Deletes;
import dev.waybill.api.Location;
import dev.waybill.api.Mode;
import dev.waybill.api.ScratchBudget;
import dev.waybill.api.connector.Publishing;
import dev.waybill.api.options.CursorRange;
import dev.waybill.api.options.FileOptions;
import dev.waybill.api.options.LakeOptions;
import dev.waybill.api.options.OutputOptions;
import dev.waybill.api.options.RestOptions;
import dev.waybill.api.run.ClusterConnection;
import dev.waybill.api.run.Resources;
import dev.waybill.api.source.CallerRows;
import dev.waybill.api.source.TableSelection;
import dev.waybill.api.target.Publication;
import dev.waybill.api.type.DataType;
import dev.waybill.engine.request.Connectors;
import dev.waybill.engine.request.LoadRequest;
import dev.waybill.engine.request.LogOptions;
import dev.waybill.engine.request.OptionRules;
import dev.waybill.engine.request.RejectLimit;
import dev.waybill.engine.request.RepeatOptions;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What the methods of a {@link Load} have been told so far. */
final class LoadSettings {
  final List<Location> sources;
  final Map<String, DataType> types = new LinkedHashMap<>();
  final List<String> patterns = new ArrayList<>();
  final List<String> exclusions = new ArrayList<>();
  final List<String> checks = new ArrayList<>();
  final Set<LoadRequest.Flag> flags = EnumSet.noneOf(LoadRequest.Flag.class);
  Location target = Location.of(Load.DEFAULT_TARGET);
  Mode mode = Mode.CREATE;
  FileOptions fileOptions = FileOptions.DEFAULT;
  RestOptions rest = RestOptions.DEFAULT;
  OutputOptions outputOptions = OutputOptions.DEFAULT;
  LakeOptions lake = LakeOptions.DEFAULT;
  @Nullable OutputStream stream;
  @Nullable String query;
  @Nullable String splitBy;
  @Nullable String table;
  @Nullable String select;
  @Nullable String where;
  List<String> key = List.of();
  @Nullable Absent absent;
  @Nullable String cursor;
  @Nullable String lookback;
  @Nullable String cursorName;
  @Nullable CursorRange cursorRange;
  @Nullable String loadId;
  @Nullable Path rejectsFile;
  long maxRejects = RejectLimit.NONE.rows();
  double maxRejectsPercent = RejectLimit.NONE.percent();
  @Nullable Deletes deletes;
  @Nullable String latestBy;
  @Nullable String replaceWhere;
  @Nullable ChangedFiles changedFiles;
  @Nullable LogOptions log;
  @Nullable Integer jobs;
  @Nullable Long memory;
  @Nullable Location via;
  Publication.@Nullable Kind publishedKind;
  @Nullable String subPath;
  @Nullable Path tempDir;
  long tempLimit = ScratchBudget.UNLIMITED;
  @Nullable ZoneId timeZone;
  @Nullable Cluster cluster;
  @Nullable CallerRows rows;
  Path folder = Path.of("");

  LoadSettings(List<Location> sources) {
    this.sources = sources;
  }

  /** The mode that was chosen, or else the one that the other settings imply. */
  Mode mode() {
    if (mode != Mode.CREATE) {
      return mode;
    }
    return flags.contains(LoadRequest.Flag.SYNC)
        ? Mode.MERGE
        : replaceWhere != null ? Mode.REPLACE : mode;
  }

  private Set<LoadRequest.Flag> flags() {
    Set<LoadRequest.Flag> all = EnumSet.copyOf(flags);
    if (all.contains(LoadRequest.Flag.MIGRATE)) {
      // Within one system no value is converted, and the counts are enough.
      if (!all.contains(LoadRequest.Flag.VERIFY_ROWS)
          && !Connectors.areOneSystem(sources, target)) {
        all.add(LoadRequest.Flag.VERIFY_VALUES);
      }
    } else if (all.contains(LoadRequest.Flag.SYNC)
        && !all.contains(LoadRequest.Flag.BY_POSITION)
        && !all.contains(LoadRequest.Flag.SKIP_EXTRA_COLUMNS)) {
      all.add(LoadRequest.Flag.EVOLVE);
    }
    return all;
  }

  /** Refuses settings that do not go together. */
  LoadRequest request(Mode requestMode) {
    LoadRequest request =
        new LoadRequest(
            sources,
            rows,
            new TableSelection(List.copyOf(patterns), List.copyOf(exclusions), query, splitBy),
            changedFiles == ChangedFiles.REPLACE
                ? fileOptions.toBuilder().withFilename(true).build()
                : fileOptions,
            rest,
            target,
            stream,
            outputOptions,
            Publishing.of(via, publishedKind, subPath, sources),
            lake,
            table,
            requestMode,
            select,
            where,
            Map.copyOf(types),
            List.copyOf(checks),
            rejectsFile,
            new RejectLimit(maxRejects, maxRejectsPercent),
            new RepeatOptions(
                key,
                cursor,
                lookback,
                cursorName,
                cursorRange,
                loadId,
                absent,
                deletes,
                latestBy,
                replaceWhere,
                changedFiles,
                log),
            flags(),
            Resources.of(ownJobs(), memory, tempDir, timeZone)
                .withTempLimit(tempLimit)
                .withQueryFolder(folder),
            way(cluster, jobs == null ? 0 : jobs));
    new OptionRules(request, mode()).check();
    return request;
  }

  /**
   * A cluster's driver gets at least two jobs: a source opened for one reader does not share its
   * view with tasks.
   */
  private @Nullable Integer ownJobs() {
    if (cluster == null || (jobs != null && jobs < 1)) {
      return jobs;
    }
    int cores = Resources.of(null, memory, tempDir, timeZone).jobs();
    return Math.max(2, jobs == null ? cores : Math.min(cores, jobs));
  }

  private static @Nullable Supplier<ClusterConnection> way(@Nullable Cluster to, int tasks) {
    return to == null ? null : () -> to.connect(tasks);
  }
}
