package dev.waybill.delta;

import static java.util.stream.Collectors.joining;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.files.table.SnapshotChoice;
import io.delta.kernel.Snapshot;
import io.delta.kernel.Table;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.exceptions.KernelException;
import io.delta.kernel.exceptions.TableNotFoundException;
import io.delta.kernel.exceptions.UnsupportedProtocolVersionException;
import io.delta.kernel.exceptions.UnsupportedTableFeatureException;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** Finds a version in a table's log, and turns Kernel's failures into Waybill's. */
record DeltaLog(DeltaLocation folder, Engine engine) {
  /** Kernel accepts more, and leaves heeding them to whoever reads the files. */
  private static final Set<String> READER_FEATURES =
      Set.of(
          "columnMapping",
          "deletionVectors",
          "timestampNtz",
          "typeWidening",
          "typeWidening-preview",
          "v2Checkpoint",
          "vacuumProtocolCheck",
          "variantShredding",
          "variantShredding-preview",
          "variantType",
          "variantType-preview");

  /** The latest version, or the one that {@code --at} names. */
  Snapshot snapshot(@Nullable SnapshotChoice at) {
    Snapshot snapshot = reading(() -> find(at));
    Set<String> unknown = new HashSet<>(snapshot.getProtocol().getReaderFeatures());
    unknown.removeAll(READER_FEATURES);
    if (!unknown.isEmpty()) {
      throw lacking(unknown);
    }
    return snapshot;
  }

  private Snapshot find(@Nullable SnapshotChoice at) {
    Table table = Table.forPath(engine, LogFiles.ROOT);
    try {
      if (at instanceof SnapshotChoice.Numbered version) {
        return table.getSnapshotAsOfVersion(engine, version.number());
      }
      Snapshot latest = table.getLatestSnapshot(engine);
      return at instanceof SnapshotChoice.Timed timed
              && timed.time().toEpochMilli() < latest.getTimestamp(engine)
          ? table.getSnapshotAsOfTimestamp(engine, timed.time().toEpochMilli())
          : latest;
    } catch (KernelException e) {
      // Kernel has a class of exception for each cause but that a version is not there.
      if (at == null || e.getClass() != KernelException.class) {
        throw e;
      }
      throw new LoadException(
          ErrorCode.SOURCE_NOT_FOUND,
          "%s has no version %s (%s); give another --at"
              .formatted(
                  folder,
                  at instanceof SnapshotChoice.Timed timed
                      ? "as old as " + timed.time()
                      : ((SnapshotChoice.Numbered) at).number(),
                  reason(e)),
          e);
    }
  }

  /** Runs a step in which Kernel reads the log. */
  <T> T reading(Callable<T> step) {
    try {
      return step.call();
    } catch (TableNotFoundException e) {
      throw new LoadException(
          ErrorCode.SOURCE_NOT_FOUND,
          "there is no %s; name the folder that holds _delta_log".formatted(folder),
          e);
    } catch (UnsupportedTableFeatureException e) {
      throw lacking(e.getUnsupportedFeatures());
    } catch (UnsupportedProtocolVersionException e) {
      throw new LoadException(
          ErrorCode.UNSUPPORTED_LOCATION,
          "%s needs a reader of version %s, and Waybill is one of version 3; export it with the program that wrote it"
              .formatted(folder, e.getMinReaderVersion()),
          e);
    } catch (Exception e) {
      for (Throwable cause = e; cause != null; cause = cause.getCause()) {
        if (cause instanceof LoadException own) {
          throw own;
        }
      }
      throw new LoadException(
          ErrorCode.MALFORMED_INPUT,
          "the log of %s cannot be read (%s); if files of it are missing or damaged, put them back from a backup"
              .formatted(folder, reason(e)),
          e);
    }
  }

  private String reason(Exception failure) {
    return Texts.printable(
        String.valueOf(failure.getMessage())
            .replace(LogFiles.ROOT + ": ", "")
            .replace(LogFiles.ROOT + "/", folder.path())
            .replace(LogFiles.ROOT, folder.path())
            .replaceFirst("\\.$", ""));
  }

  private LoadException lacking(Set<String> features) {
    return new LoadException(
        ErrorCode.UNSUPPORTED_LOCATION,
        "%s needs a reader with the feature %s, which Waybill lacks; drop the feature from the table, or export it with the program that wrote it"
            .formatted(
                folder, features.stream().sorted().map(Texts::quote).collect(joining(" and "))));
  }
}
