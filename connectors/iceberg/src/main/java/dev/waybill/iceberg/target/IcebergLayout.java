package dev.waybill.iceberg.target;

import static dev.waybill.sql.DuckDbSql.enclose;
import static dev.waybill.sql.DuckDbSql.identifier;
import static dev.waybill.sql.DuckDbSql.literal;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.options.OutputOptions;
import dev.waybill.files.table.TableField;
import dev.waybill.files.write.ParquetLayout;
import dev.waybill.files.write.ParquetOptions;
import dev.waybill.files.write.ParquetWriter;
import dev.waybill.files.write.WrittenFile;
import dev.waybill.iceberg.schema.IcebergTypes;
import dev.waybill.iceberg.schema.IcebergValues;
import dev.waybill.iceberg.schema.Partitions;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.LocationProvider;
import org.apache.iceberg.types.Types.NestedField;

/**
 * All that writing a table's data files needs. It holds no connection, so any machine can write
 * them and hand back their descriptions.
 *
 * @param location the table's folder
 */
record IcebergLayout(
    Schema schema, PartitionSpec spec, String location, Map<String, String> properties)
    implements Serializable {
  /** A data file that waits on this machine, with what a manifest will say of it. */
  record Waiting(Path file, DataFile description) {}

  static IcebergLayout of(Table table, Schema schema) {
    return new IcebergLayout(
        schema, table.spec(), table.location(), new HashMap<>(table.properties()));
  }

  /** What the location of each data file starts with, up to a slash. */
  String dataLocation() {
    return properties
        .getOrDefault(TableProperties.WRITE_DATA_LOCATION, location)
        .replaceFirst("/*$", "/");
  }

  List<TableField> fields() {
    return written().stream().map(IcebergLayout::numbered).toList();
  }

  /** The columns that data files get. Any other is NULL without being there. */
  List<NestedField> written() {
    return schema.columns().stream()
        .filter(field -> IcebergTypes.isWritable(field.type()))
        .toList();
  }

  /**
   * Writes a query's rows, with the default for each column that it lacks.
   *
   * @param given the query's columns
   * @param folder an unused name in an existing folder
   */
  List<Waiting> write(
      String query,
      List<String> given,
      OutputOptions options,
      DuckDb duckDb,
      Path folder,
      Supplier<String> names) {
    String rows =
        written().stream()
            .map(field -> value(field, given) + " AS " + identifier(field.name()))
            .collect(joining(", ", "SELECT ", " FROM " + enclose(query)));
    ParquetWriter writer =
        new ParquetWriter(
            ParquetOptions.of(
                options,
                properties.getOrDefault(TableProperties.PARQUET_COMPRESSION, "zstd"),
                properties.get(TableProperties.WRITE_TARGET_FILE_SIZE_BYTES)),
            location,
            duckDb);
    List<String> keys =
        spec.fields().stream().map(field -> Partitions.sql(field, schema, duckDb)).toList();
    MetricsConfig metrics = MetricsConfig.from(properties, schema, SortOrder.unsorted());
    LocationProvider places = LocationProviders.locationsFor(location, properties);
    return writer.write(rows, ParquetLayout.of(fields(), keys), folder).stream()
        .map(file -> new Waiting(file.file(), describe(file, names.get(), metrics, places)))
        .toList();
  }

  private static String value(NestedField field, List<String> given) {
    String value =
        given.contains(field.name())
            ? identifier(field.name())
            : field.writeDefault() == null
                ? "NULL"
                : literal(IcebergValues.format(field.writeDefault(), field.type()));
    return "CAST(%s AS %s)".formatted(value, DuckDbSql.type(IcebergTypes.read(field.type())));
  }

  private static TableField numbered(NestedField field) {
    return new TableField(
        IcebergTypes.column(field),
        (long) field.fieldId(),
        null,
        null,
        IcebergTypes.members(field.type()).stream().map(IcebergLayout::numbered).toList());
  }

  private DataFile describe(
      WrittenFile file, String name, MetricsConfig metrics, LocationProvider places) {
    DataFiles.Builder builder =
        DataFiles.builder(spec)
            .withFormat(FileFormat.PARQUET)
            .withFileSizeInBytes(file.bytes())
            .withMetrics(FileMetrics.of(file, schema, metrics));
    if (spec.isUnpartitioned()) {
      return builder.withPath(places.newDataLocation(name)).build();
    }
    PartitionData partition = Partitions.value(spec, file.partition());
    return builder
        .withPartition(partition)
        .withPath(places.newDataLocation(spec, partition, name))
        .build();
  }
}
