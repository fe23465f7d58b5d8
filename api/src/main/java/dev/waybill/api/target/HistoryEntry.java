package dev.waybill.api.target;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one load leaves in its target's history. The texts are the engine's, and carry the version
 * of their format.
 *
 * @param loadId the entry's key: the load's id or, if that is taken, the id with a number
 * @param waybill as JSON
 * @param states those that the load changes
 * @param required whether later loads depend on the entry, so that it cannot be left out
 * @param supersedes the key of an earlier entry that may go; null if there is none
 */
public record HistoryEntry(
    String loadId,
    String waybill,
    List<TableState> states,
    boolean required,
    @Nullable String supersedes) {
  public HistoryEntry(String loadId, String waybill, List<TableState> states, boolean required) {
    this(loadId, waybill, states, required, null);
  }

  /** The refusal for when another load has stored this id. */
  public LoadException conflict() {
    return new LoadException(
        ErrorCode.CONFLICT,
        "another load with the id %s committed first, so this one loaded nothing; run it again, which loads only the tables that the other did not"
            .formatted(Texts.quote(loadId)));
  }
}
