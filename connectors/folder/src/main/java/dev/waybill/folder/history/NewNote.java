package dev.waybill.folder.history;

/**
 * A note that a commit adds to a table's history.
 *
 * @param isRequired whether later loads depend on it, so that it cannot be left out
 */
public record NewNote(String name, String text, boolean isRequired) {}
