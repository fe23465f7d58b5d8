package dev.waybill.kit.file.upkeep;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a lake is compacted, expired and cleaned up.
 *
 * @param tables patterns as {@code --from-table} takes them; with none, all tables
 * @param olderThan how long snapshots and unused files are kept; null for the lake's own setting,
 *     or else a week
 * @param deleteRegistered the registered files that may be deleted once no snapshot has them:
 *     files, folders, or patterns with {@code *}
 */
public record UpkeepOptions(
    List<String> tables,
    @Nullable Duration olderThan,
    List<String> deleteRegistered,
    boolean dryRun) {
  public static final UpkeepOptions DEFAULT = new UpkeepOptions(List.of(), null, List.of(), false);

  public UpkeepOptions {
    if (olderThan != null && olderThan.isNegative()) {
      throw new LoadException(ErrorCode.INVALID_OPTION, "--older-than cannot be negative");
    }
  }

  public UpkeepOptions withTables(String... patterns) {
    return new UpkeepOptions(List.of(patterns), olderThan, deleteRegistered, dryRun);
  }

  public UpkeepOptions withOlderThan(Duration age) {
    return new UpkeepOptions(tables, age, deleteRegistered, dryRun);
  }

  public UpkeepOptions withDeleteRegistered(String... names) {
    return new UpkeepOptions(tables, olderThan, List.of(names), dryRun);
  }

  public UpkeepOptions asDryRun() {
    return new UpkeepOptions(tables, olderThan, deleteRegistered, true);
  }
}
