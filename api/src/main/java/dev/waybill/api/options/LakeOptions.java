package dev.waybill.api.options;

import org.jspecify.annotations.Nullable;

/**
 * What is particular to a lake as a source or target.
 *
 * @param dataPath the folder or object store of the lake's files
 * @param at the snapshot of a source, as a number or a time
 */
public record LakeOptions(
    @Nullable String dataPath,
    @Nullable String author,
    @Nullable String message,
    @Nullable String at) {
  public static final LakeOptions DEFAULT = new LakeOptions(null, null, null, null);
}
