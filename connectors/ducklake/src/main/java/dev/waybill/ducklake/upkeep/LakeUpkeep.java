package dev.waybill.ducklake.upkeep;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.options.LakeOptions;
import dev.waybill.api.options.OutputOptions;
import dev.waybill.ducklake.catalog.CatalogAddress;
import dev.waybill.ducklake.commit.DeletionSchedule;
import dev.waybill.ducklake.metadata.FileEntry;
import dev.waybill.ducklake.metadata.LakeMetadata;
import dev.waybill.ducklake.metadata.LakeTable;
import dev.waybill.ducklake.metadata.OpenLake;
import dev.waybill.kit.file.upkeep.Upkeep;
import dev.waybill.kit.file.upkeep.UpkeepOptions;
import dev.waybill.kit.file.upkeep.UpkeepReport;
import dev.waybill.kit.file.upkeep.UpkeepRequest;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The upkeep of a DuckLake. */
public final class LakeUpkeep implements Upkeep {
  static final String DELETE_AFTER = "delete_older_than";

  /** All that is worth compacting in some tables. */
  private record Thorough(List<String> patterns, Location lake) implements Compaction.Policy {
    @Override
    public List<LakeTable> tables(LakeMetadata metadata) {
      return metadata.tables(patterns, lake).stream()
          .filter(
              table ->
                  !patterns.isEmpty() || !"false".equals(metadata.setting("auto_compact", table)))
          .toList();
    }

    @Override
    public long inlinedRowsKept() {
      return 0;
    }

    @Override
    public List<FileEntry> toRewrite(TableFiles files) {
      return Rewrite.choose(files);
    }

    @Override
    public boolean isPassing() {
      return false;
    }
  }

  @Override
  public boolean serves(Location location) {
    return location.scheme().equals(CatalogAddress.SCHEME);
  }

  @Override
  public UpkeepReport run(UpkeepRequest request) {
    UpkeepOptions options = request.options();
    Set<UpkeepRequest.Step> steps = request.steps();
    if (!options.tables().isEmpty() && !steps.equals(Set.of(UpkeepRequest.Step.COMPACT))) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "a DuckLake's snapshots are those of all its tables, so only compact takes --table; leave it out");
    }
    Compaction compaction =
        new Compaction(new Thorough(options.tables(), request.location()), OutputOptions.DEFAULT);
    while (true) {
      Optional<UpkeepReport> report =
          request.inScope(
              context -> {
                OpenLake lake = open(request, context);
                if (steps.contains(UpkeepRequest.Step.COMPACT)) {
                  if (options.dryRun()) {
                    compaction.rehearse(lake);
                  } else if (!compaction.advance(lake)) {
                    return Optional.empty();
                  }
                }
                return Optional.of(compaction.report().plus(expireAndClean(request, lake)));
              });
      if (report.isPresent()) {
        return report.get();
      }
    }
  }

  private static OpenLake open(UpkeepRequest request, LoadContext context) {
    LakeOptions given = request.lake();
    return OpenLake.existing(
        new CatalogAddress(request.location(), context),
        new LakeOptions(
            given.dataPath(),
            given.author(),
            requireNonNullElse(given.message(), "Compaction"),
            null));
  }

  private static UpkeepReport expireAndClean(UpkeepRequest request, OpenLake lake) {
    boolean expires = request.steps().contains(UpkeepRequest.Step.EXPIRE);
    boolean cleans = request.steps().contains(UpkeepRequest.Step.CLEANUP);
    if (!expires && !cleans) {
      return UpkeepReport.NOTHING;
    }
    UpkeepOptions options = request.options();
    Instant expiring = expires ? request.cutoff(age("expire_older_than", lake)) : Instant.MIN;
    Expiry expiry =
        Expiry.run(lake, all -> all.before(all.currentAt(expiring)), options.dryRun() || !expires);
    if (!cleans) {
      return expiry.report();
    }
    Duration setting = age(DELETE_AFTER, lake);
    Instant cutoff = request.cutoff(setting);
    // What went out of use before the oldest snapshot was made, no reader of any snapshot has.
    Instant unusedSince =
        setting != null && options.olderThan() == null
            ? cutoff
            : Collections.max(List.of(cutoff, expiry.oldestKept()));
    List<DeletionSchedule.Unused> released =
        options.dryRun()
            ? expiry.released().stream().map(Expiry.Released::file).toList()
            : List.of();
    return expiry.report().plus(new Cleanup(lake).run(unusedSince, cutoff, released, options));
  }

  /** A setting of the lake that is an interval; null if it is not set. */
  static @Nullable Duration age(String key, OpenLake lake) {
    String setting = lake.metadata().setting(key);
    return setting == null || setting.isEmpty()
        ? null
        : Duration.ofSeconds(
            DuckDb.of(lake.context())
                .queryLong(
                    "SELECT CAST(epoch(CAST(%s AS INTERVAL)) AS BIGINT)"
                        .formatted(DuckDbSql.literal(setting))));
  }
}
