package dev.waybill.api;

/**
 * An object of the source that a migration has not carried.
 *
 * @param kind such as {@code trigger}
 * @param definition in the source's SQL; empty if it has none that may be shown
 */
public record LeftBehind(String kind, String name, String definition, String reason) {}
