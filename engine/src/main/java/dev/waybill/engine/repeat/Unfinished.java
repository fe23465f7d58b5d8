package dev.waybill.engine.repeat;

import dev.waybill.api.source.OpenTransactions;
import dev.waybill.api.source.OpenTransactions.Reach;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The transactions that were open when a cursor's last load read its source, and how far below the
 * cursor their rows may lie.
 *
 * @param mark see {@link OpenTransactions#mark}
 * @param groups by the load that first found them open, oldest first; at least one
 * @param anywhere whether their rows may have any value
 */
public record Unfinished(String mark, List<Group> groups, boolean anywhere) {
  /**
   * Transactions that one load was the first to see open.
   *
   * @param floor where the cursor stood before they began; null if it had no value
   */
  public record Group(@Nullable String floor, Set<String> ids) {}

  /**
   * What this load must remember; null if nothing.
   *
   * @param last the cursor as this load found it
   */
  public static @Nullable Unfinished after(@Nullable Cursor last, OpenTransactions open) {
    if (open.reach() == Reach.NONE) {
      return null;
    }
    Unfinished before = last == null ? null : last.notes().unfinished();
    Set<String> fresh = new TreeSet<>(open.ids());
    List<Group> groups = new ArrayList<>();
    for (Group group : before == null ? List.<Group>of() : before.groups()) {
      Set<String> still = new TreeSet<>(group.ids());
      still.retainAll(fresh);
      fresh.removeAll(still);
      if (!still.isEmpty()) {
        groups.add(new Group(group.floor(), still));
      }
    }
    // Even without ids: a transaction may have ended between the snapshot and their listing.
    groups.add(new Group(last == null ? null : last.value(), fresh));
    return new Unfinished(open.mark(), groups, open.reach() != Reach.RECENT);
  }

  /** The least value that their rows may have; null for any. */
  public @Nullable String floor() {
    return anywhere ? null : groups.get(0).floor();
  }
}
