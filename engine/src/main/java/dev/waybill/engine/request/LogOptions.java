package dev.waybill.engine.request;

import org.jspecify.annotations.Nullable;

/**
 * {@code --log}.
 *
 * @param name the user's name for what is made in the source; null to derive one
 * @param skipsIdle whether a run in which nothing has changed commits only if the source wants that
 * @param supersedes the id of an earlier run whose waybill may go from the history
 */
public record LogOptions(@Nullable String name, boolean skipsIdle, @Nullable String supersedes) {}
