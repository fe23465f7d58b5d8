package dev.waybill.iceberg.target;

import dev.waybill.files.write.ColumnStats;
import dev.waybill.iceberg.schema.IcebergValues;
import dev.waybill.kit.file.table.StagedFile;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.MetricsModes;
import org.apache.iceberg.MetricsUtil;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.util.BinaryUtil;
import org.apache.iceberg.util.UnicodeUtil;
import org.jspecify.annotations.Nullable;

/** A written file's statistics, as far as its table wants them in manifests. */
final class FileMetrics {
  private final Map<Integer, Long> sizes = new HashMap<>();
  private final Map<Integer, Long> counts = new HashMap<>();
  private final Map<Integer, Long> nulls = new HashMap<>();
  private final Map<Integer, Long> nans = new HashMap<>();
  private final Map<Integer, ByteBuffer> lower = new HashMap<>();
  private final Map<Integer, ByteBuffer> upper = new HashMap<>();

  private FileMetrics() {}

  static Metrics of(StagedFile file, Schema schema, MetricsConfig config) {
    FileMetrics all = new FileMetrics();
    file.stats()
        .forEach(
            (key, stats) -> {
              int id = Math.toIntExact(key);
              MetricsModes.MetricsMode mode = MetricsUtil.metricsMode(schema, config, id);
              // Inside a list or a map there is no accessor, and counts mean something else.
              if (!(mode instanceof MetricsModes.None) && schema.accessorForField(id) != null) {
                all.add(id, schema.findType(id), stats, mode);
              }
            });
    return new Metrics(
        file.rows(), all.sizes, all.counts, all.nulls, all.nans, all.lower, all.upper);
  }

  private void add(int id, Type type, ColumnStats stats, MetricsModes.MetricsMode mode) {
    if (stats.bytes() != null) {
      sizes.put(id, stats.bytes());
    }
    if (stats.values() != null && stats.nulls() != null) {
      counts.put(id, stats.values() + stats.nulls());
      nulls.put(id, stats.nulls());
    }
    if (Objects.equals(stats.hasNan(), false)) {
      nans.put(id, 0L);
    }
    // Iceberg's readers disagree on the order of UUIDs.
    if (mode instanceof MetricsModes.Counts
        || Objects.equals(stats.hasNan(), true)
        || type.typeId() == Type.TypeID.UUID) {
      return;
    }
    int length =
        mode instanceof MetricsModes.Truncate truncate ? truncate.length() : Integer.MAX_VALUE;
    if (stats.min() != null) {
      lower.put(
          id,
          Conversions.toByteBuffer(type, least(IcebergValues.parse(stats.min(), type), length)));
    }
    Object greatest =
        stats.max() == null ? null : greatest(IcebergValues.parse(stats.max(), type), length);
    if (greatest != null) {
      upper.put(id, Conversions.toByteBuffer(type, greatest));
    }
  }

  /** Iceberg orders -0 before 0, which DuckDB takes for equal. */
  private static Object least(Object value, int length) {
    if (value instanceof String text) {
      return UnicodeUtil.truncateStringMin(text, length);
    }
    if (value instanceof ByteBuffer bytes) {
      return BinaryUtil.truncateBinaryMin(bytes, length);
    }
    return value.equals(0.0) ? (Object) (-0.0) : value.equals(0.0f) ? (Object) (-0.0f) : value;
  }

  private static @Nullable Object greatest(Object value, int length) {
    if (value instanceof String text) {
      return UnicodeUtil.truncateStringMax(text, length);
    }
    if (value instanceof ByteBuffer bytes) {
      return BinaryUtil.truncateBinaryMax(bytes, length);
    }
    return value.equals(-0.0) ? (Object) 0.0 : value.equals(-0.0f) ? (Object) 0.0f : value;
  }
}
