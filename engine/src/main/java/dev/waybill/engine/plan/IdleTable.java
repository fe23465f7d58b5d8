package dev.waybill.engine.plan;

import dev.waybill.api.MergeCounts;
import dev.waybill.api.TableName;
import dev.waybill.api.TableReport;
import dev.waybill.api.source.SourceName;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A table that has nothing new to read. */
public record IdleTable(
    TableName name, SourceName source, Increment increment, List<String> notices) {
  /**
   * Its part of the waybill.
   *
   * @param rejectsFile where its bad files are listed
   */
  public TableReport report(@Nullable Path rejectsFile) {
    OptionalLong unchanged = increment.total();
    return new TableReport(
        name,
        source.description(),
        false,
        0,
        increment.badFiles().size(),
        Map.of(),
        unchanged.isPresent() ? new MergeCounts(0, 0, unchanged.getAsLong()) : null,
        List.of(),
        List.of(),
        increment.decisions(),
        notices,
        0L,
        increment.badFiles().isEmpty() ? null : rejectsFile);
  }
}
