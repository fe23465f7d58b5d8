package dev.waybill;

import dev.waybill.api.Ability;
import dev.waybill.api.Waybill;
import dev.waybill.engine.JointCommit;
import dev.waybill.engine.request.Connectors;
import dev.waybill.engine.request.LoadRequest;
import dev.waybill.engine.request.OptionRules;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;

/** Runs several loads into one lake as one snapshot. */
public final class Loads {
  private Loads() {}

  /**
   * Runs loads in their order, and commits all or none. They write different tables, and each may
   * read what those before it have written. They have the same target, author and message.
   *
   * <pre>{@code
   * Loads.inOneSnapshot(
   *     List.of(
   *         Load.from("orders.csv").to(lake),
   *         Load.query("FROM orders WHERE paid").to(lake).table("paid")));
   * }</pre>
   *
   * @return their waybills
   */
  public static List<Waybill> inOneSnapshot(List<Load> loads) {
    validate(loads);
    return JointCommit.run(
        loads.stream().<Function<JointCommit, Waybill>>map(load -> load::runWithin).toList());
  }

  /** Refuses loads that cannot share a snapshot, without connecting to anything. */
  public static void validate(List<Load> loads) {
    List<LoadRequest> requests = loads.stream().map(Load::request).toList();
    Set<String> ids = new HashSet<>();
    for (LoadRequest request : requests) {
      LoadRequest first = requests.get(0);
      OptionRules.refuseIf(
          !Connectors.targetCan(request, Ability.JOINT_COMMIT)
              || request.has(LoadRequest.Flag.MIGRATE)
              || request.publishing() != null,
          "only a DuckLake takes several loads in one snapshot; run those into %s one by one"
              .formatted(request.target()));
      OptionRules.refuseIf(
          !request.target().text().equals(first.target().text())
              || !Objects.equals(request.lake().dataPath(), first.lake().dataPath())
              || !Objects.equals(request.lake().author(), first.lake().author())
              || !Objects.equals(request.lake().message(), first.lake().message()),
          "the loads of one snapshot differ in their target, data path, author or message; give all the same");
      String id = request.repeat().loadId();
      OptionRules.refuseIf(
          id != null && !ids.add(id),
          "two loads of one snapshot have the same --load-id; give each its own");
    }
  }
}
