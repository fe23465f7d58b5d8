package dev.waybill.ducklake.commit;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.target.CommitOutcome;
import dev.waybill.ducklake.catalog.CatalogAddress;
import dev.waybill.ducklake.catalog.CatalogTransaction;
import dev.waybill.ducklake.metadata.LakeMetadata;
import dev.waybill.ducklake.metadata.OpenLake;
import dev.waybill.ducklake.metadata.Snapshots;
import dev.waybill.kit.file.commit.AtomicCommit;
import dev.waybill.kit.file.commit.CommitReply;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Publishes the changes of one or more loads as one snapshot. */
public final class SnapshotCommit implements AtomicCommit {
  private final List<LakeCommit> parts;
  private final CatalogAddress address;

  /** The number and the time of the snapshot that the last attempt wrote. */
  private long snapshot = -1;

  private String time = "";

  public SnapshotCommit(List<LakeCommit> parts, CatalogAddress address) {
    this.parts = parts;
    this.address = address;
  }

  /** Reads a lake as it will be once the {@link LakeCommit#waiting} loads are committed. */
  public static <T> T readAhead(CatalogAddress address, Function<CatalogTransaction, T> reader) {
    List<LakeCommit> waiting = LakeCommit.waiting(address);
    if (waiting.isEmpty()) {
      return address.read(reader);
    }
    // The snapshot is written, and then rolled back.
    try (CatalogTransaction catalog = address.write()) {
      LoadException overtaken = new SnapshotCommit(waiting, address).write(catalog);
      if (overtaken != null) {
        throw overtaken;
      }
      return reader.apply(catalog);
    } catch (CatalogTransaction.RaceLostException e) {
      throw new LoadException(
          ErrorCode.CONFLICT,
          address + ": another writer was faster, so nothing was changed; try again",
          e);
    }
  }

  @Override
  public String targetName() {
    return address.toString();
  }

  @Override
  public CommitReply send() {
    try (CatalogTransaction catalog = address.write()) {
      LoadException overtaken = write(catalog);
      if (overtaken != null) {
        return new CommitReply.Overtaken(overtaken);
      }
      parts.forEach(part -> part.setSnapshot(snapshot));
      parts.get(0).files().sweep(catalog);
      catalog.commit();
      return new CommitReply.Committed();
    } catch (CatalogTransaction.RaceLostException e) {
      return new CommitReply.RaceLost();
    } catch (LoadException e) {
      if (e.code() != ErrorCode.COMMIT_UNKNOWN) {
        throw e;
      }
      return new CommitReply.NoAnswer(
          e.getMessage(),
          "see with waybill lake snapshots whether %s is this one".formatted(snapshot));
    }
  }

  /** Taking the catalog's lock waits for the lost attempt to end one way or the other. */
  @Override
  public CommitOutcome findOutcome() {
    try (CatalogTransaction catalog = address.write()) {
      return catalog.hasTable("ducklake_snapshot")
              && (parts.get(0).hasWaybillIn(catalog) || hasSnapshot(catalog))
          ? CommitOutcome.COMMITTED
          : CommitOutcome.NOT_COMMITTED;
    }
  }

  private boolean hasSnapshot(CatalogTransaction catalog) {
    return catalog.number(
            "SELECT count(*) FROM ducklake_snapshot WHERE snapshot_id = ? AND snapshot_time = ?",
            snapshot,
            time)
        > 0;
  }

  /** Writes nothing, and returns the refusal, if a part must start over. */
  private @Nullable LoadException write(CatalogTransaction catalog) {
    OpenLake first = parts.get(0).lake();
    LakeMetadata planned = first.metadata();
    if (!catalog.hasTable("ducklake_metadata")) {
      SnapshotWriter.createLake(catalog, planned.dataPath(), planned.uuid());
    }
    LakeMetadata.Head head = LakeMetadata.Head.read(catalog, null);
    LakeMetadata current =
        planned.isNew() || head.schemaVersion() != planned.head().schemaVersion()
            ? LakeMetadata.read(catalog, address, null, address.context())
            : planned;
    LoadException overtaken = null;
    for (LakeCommit part : parts) {
      LoadException own = part.check(catalog, current, head.id());
      overtaken = own == null ? overtaken : own;
    }
    if (overtaken == null) {
      SnapshotWriter writer = new SnapshotWriter(catalog, head, current);
      parts.forEach(part -> part.writeTo(writer, address.context()));
      time = Snapshots.text(writer.time());
      snapshot = writer.finish(first.options(), parts.get(0).isPassing());
    }
    return overtaken;
  }
}
