package dev.waybill.engine.resume;

import dev.waybill.api.Rejection;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The account of one split, which is kept with its rows.
 *
 * @param checksums those of {@code --verify values}; empty without it
 * @param cursor where the split has moved the cursor, in the form that the history has for it
 * @param hadGoodRows whether it had rows that were not rejected, even if a filter left none
 */
public record SplitAccount(
    long rows,
    Map<String, Long> skipped,
    List<Rejection> rejections,
    List<String> notices,
    List<Long> checksums,
    @Nullable String cursor,
    boolean hadGoodRows)
    implements Serializable {}
