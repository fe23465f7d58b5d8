package dev.waybill.kit.file.resume;

import dev.waybill.api.Ability;
import dev.waybill.api.TableName;
import dev.waybill.api.target.HistoryEntry;
import dev.waybill.api.target.Target;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The kept splits of a target's tables, from their claim to the commit that publishes them. */
public final class KeptClaims implements AutoCloseable {
  private final Supplier<@Nullable KeptFolders> folders;
  private final Predicate<String> isInHistory;
  private final Map<TableName, KeptFiles> claimed = new ConcurrentHashMap<>();

  /**
   * @param isInHistory whether the load with an id has committed
   */
  public KeptClaims(Supplier<@Nullable KeptFolders> folders, Predicate<String> isInHistory) {
    this.folders = folders;
    this.isInHistory = isInHistory;
  }

  /** As {@link Target#claim}. */
  public KeptFiles claim(TableName table) {
    KeptFolders place = folders.get();
    if (place == null) {
      throw Ability.RESUME.notDeclared();
    }
    return claimed.computeIfAbsent(
        table, name -> KeptFiles.claim(name, place.of(name), isInHistory));
  }

  /** Null if this load has not claimed the table. */
  public @Nullable KeptFiles claimed(TableName table) {
    return claimed.get(table);
  }

  /** Removes the folders whose rows a load had published when it died. */
  public void sweep() {
    KeptFolders place = folders.get();
    if (place != null) {
      KeptFolder.sweep(place, isInHistory);
    }
  }

  /**
   * Marks the claimed splits as those of this entry, and drops what other loads have kept of these
   * tables. That comes first, so that no crash leaves splits behind a commit that ignored them.
   */
  public void beforeCommit(List<TableName> tables, @Nullable HistoryEntry entry) {
    KeptFolders place = folders.get();
    if (place != null && Files.exists(place.root())) {
      tables.stream()
          .filter(table -> claimed(table) == null)
          .map(place::of)
          .forEach(KeptFolder::discard);
    }
    if (entry != null) {
      claimed.values().forEach(kept -> kept.publishAs(entry.loadId()));
    }
  }

  public void afterCommit() {
    claimed.values().forEach(KeptFiles::published);
  }

  @Override
  public void close() {
    claimed.values().forEach(KeptFiles::close);
  }
}
