package dev.waybill.api.target;

import java.util.List;

/**
 * What one load leaves in its target's history. The texts are the engine's, and carry the version
 * of their format.
 *
 * @param waybill as JSON
 * @param states those that the load changes
 * @param required whether later loads depend on the entry, so that it cannot be left out
 */
public record HistoryEntry(
    String loadId, String waybill, List<TableState> states, boolean required) {}
