package dev.waybill.files.write;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A file that was written.
 *
 * @param stats by the id of each field that holds plain values; empty without field ids
 * @param partition its value of each partition key, as text
 */
public record WrittenFile(
    Path file,
    long rows,
    long bytes,
    long footerBytes,
    Map<Long, ColumnStats> stats,
    List<@Nullable String> partition) {}
