package dev.waybill.api.target;

import dev.waybill.api.LoadContext;
import java.util.List;

/**
 * The loads before this one in a commit of several. Their transactions are {@link Transaction#hold
 * held}, and a source on the same target reads it as they will leave it.
 */
public record WaitingLoads(List<Transaction> transactions) {
  public static List<Transaction> of(LoadContext context) {
    WaitingLoads waiting = context.resources().find(WaitingLoads.class);
    return waiting == null ? List.of() : waiting.transactions();
  }
}
