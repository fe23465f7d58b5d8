package dev.waybill.engine.request;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.Deletes;
import dev.waybill.api.Location;
import dev.waybill.api.Mode;
import dev.waybill.api.connector.Publishing;
import dev.waybill.api.connector.TargetRequest;
import dev.waybill.api.options.FileOptions;
import dev.waybill.api.options.LakeOptions;
import dev.waybill.api.options.OutputOptions;
import dev.waybill.api.options.RestOptions;
import dev.waybill.api.run.ClusterConnection;
import dev.waybill.api.run.Resources;
import dev.waybill.api.source.CallerRows;
import dev.waybill.api.source.SourceRequest;
import dev.waybill.api.source.TableSelection;
import dev.waybill.api.type.DataType;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Everything that the user asked of a load.
 *
 * @param rows what takes the place of {@code sources} in a load from memory
 * @param stream where the rows go if the target is {@code -}
 * @param table the target's name, perhaps with tokens; null to take the source's
 * @param rejectsFile where to set bad rows aside; null to refuse the load for one
 * @param cluster joins the cluster that runs the load; null to run it in this process
 */
public record LoadRequest(
    List<Location> sources,
    @Nullable CallerRows rows,
    TableSelection selection,
    FileOptions fileOptions,
    RestOptions rest,
    Location target,
    @Nullable OutputStream stream,
    OutputOptions outputOptions,
    @Nullable Publishing publishing,
    LakeOptions lake,
    @Nullable String table,
    Mode mode,
    @Nullable String select,
    @Nullable String where,
    Map<String, DataType> declaredTypes,
    List<String> checks,
    @Nullable Path rejectsFile,
    RejectLimit maxRejects,
    RepeatOptions repeat,
    Set<Flag> flags,
    Resources resources,
    @Nullable Supplier<ClusterConnection> cluster) {
  /** What is either on or off. */
  public enum Flag {
    DRY_RUN,
    /** The source is compared with the target, not loaded. */
    COMPARE,
    /** The rows are handed to the caller, and so cannot be taken back for a second attempt. */
    HAND_OVER,
    /** Each table is made equal to its source, in whichever way suits it. */
    SYNC,
    /** The tables are made with all that the source's schema has. */
    MIGRATE,
    KEEP_NAMES,
    /** The last run of a migration that follows a log. */
    CUT_OVER,
    /** Values are not verified, even by a migration. */
    VERIFY_ROWS,
    INSERT_ONLY,
    ALLOW_EMPTY,
    TRUNCATE,
    KEEP_KEYS,
    NO_CREATE,
    BY_POSITION,
    SKIP_EXTRA_COLUMNS,
    NEW_FILES,
    EVOLVE,
    RESUME,
    REMOTE,
    SEND_CREDENTIALS,
    VERIFY_VALUES
  }

  /** Whether the load reads only what the target's state says that earlier ones have not. */
  public boolean isIncremental() {
    return repeat.storesCursor() || has(Flag.NEW_FILES) || has(Flag.SYNC);
  }

  /** What becomes of the stored rows that the source no longer has. */
  public Deletes deletes() {
    return requireNonNullElse(repeat.deletes(), has(Flag.SYNC) ? Deletes.HARD : Deletes.KEEP);
  }

  /** Whether none of a table's old rows outlast the load. */
  public boolean replacesAll() {
    return mode.replaces() && repeat.replaceWhere() == null;
  }

  /** The request for one table of a sync. */
  public LoadRequest forTable(Mode itsMode, boolean keepsCursor) {
    return new LoadRequest(
        sources,
        rows,
        selection,
        fileOptions,
        rest,
        target,
        stream,
        outputOptions,
        publishing,
        lake,
        table,
        itsMode,
        select,
        where,
        declaredTypes,
        checks,
        rejectsFile,
        maxRejects,
        keepsCursor ? repeat : repeat.withoutCursor(),
        flags,
        resources,
        cluster);
  }

  /** All that may hold a secret. */
  public List<Location> locations() {
    List<Location> all = new ArrayList<>(List.of(target));
    if (publishing != null) {
      all.add(publishing.via());
    }
    all.addAll(sources);
    return all;
  }

  public boolean has(Flag flag) {
    return flags.contains(flag);
  }

  /** Whether the load depends on the target's history. */
  public boolean needsHistory() {
    return isIncremental() || repeat.loadId() != null;
  }

  public SourceRequest ofSource(boolean dataPathIsTargets) {
    return new SourceRequest(
        sources,
        selection,
        fileOptions,
        rest,
        lake,
        TableNames.isPerFile(table),
        select == null ? repeat.cursor() : null,
        dataPathIsTargets,
        has(Flag.NEW_FILES));
  }

  TargetRequest ofTarget(boolean writable) {
    return new TargetRequest(
        target,
        stream,
        // The table keeps its other rows, and so its columns.
        repeat.replaceWhere() != null ? Mode.APPEND : mode == Mode.RECREATE ? Mode.REPLACE : mode,
        table == null || table.contains("{") ? null : table,
        outputOptions,
        lake,
        publishing,
        writable,
        has(Flag.REMOTE) ? sources : List.of(),
        has(Flag.SEND_CREDENTIALS));
  }
}
