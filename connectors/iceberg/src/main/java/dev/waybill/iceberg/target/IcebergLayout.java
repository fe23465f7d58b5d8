package dev.waybill.iceberg.target;

import static dev.waybill.sql.DuckDbSql.literal;
import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.api.options.OutputOptions;
import dev.waybill.api.run.DigestText;
import dev.waybill.api.type.Column;
import dev.waybill.files.table.TableField;
import dev.waybill.files.write.ParquetLayout;
import dev.waybill.files.write.ParquetOptions;
import dev.waybill.files.write.ParquetWriter;
import dev.waybill.iceberg.schema.IcebergTypes;
import dev.waybill.iceberg.schema.IcebergValues;
import dev.waybill.iceberg.schema.Partitions;
import dev.waybill.kit.file.table.FileLayout;
import dev.waybill.kit.file.table.StagedFile;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.RowRule;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.LocationProvider;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;

/**
 * How a table's data files are written, named and described.
 *
 * @param location the table's folder
 */
record IcebergLayout(
    Schema schema,
    PartitionSpec spec,
    String location,
    Map<String, String> properties,
    OutputOptions options)
    implements FileLayout {

  static IcebergLayout of(Table table, Schema schema, OutputOptions options) {
    return new IcebergLayout(
        schema, table.spec(), table.location(), new HashMap<>(table.properties()), options);
  }

  /** What the location of each data file starts with, up to a slash. */
  String dataLocation() {
    return properties
        .getOrDefault(TableProperties.WRITE_DATA_LOCATION, location)
        .replaceFirst("/*$", "/");
  }

  /** The columns that data files get. Any other is NULL without being there. */
  List<NestedField> written() {
    return schema.columns().stream()
        .filter(field -> IcebergTypes.isWritable(field.type()))
        .toList();
  }

  @Override
  public List<Column> columns() {
    return written().stream().map(IcebergTypes::column).toList();
  }

  @Override
  public String defaultValue(Column column) {
    NestedField field = schema.asStruct().field(column.name());
    return field.writeDefault() == null
        ? "NULL"
        : literal(IcebergValues.format(field.writeDefault(), field.type()));
  }

  @Override
  public List<RowRule> rules(Column column) {
    return IcebergRules.of(schema.asStruct().field(column.name()));
  }

  @Override
  public List<StagedFile> write(String query, Path path, DuckDb connection) {
    List<TableField> fields = written().stream().map(IcebergLayout::numbered).toList();
    List<String> keys =
        spec.fields().stream().map(field -> Partitions.sql(field, schema, connection)).toList();
    return writer(connection).write(query, ParquetLayout.of(fields, keys), path).stream()
        .map(StagedFile::of)
        .toList();
  }

  ParquetWriter writer(DuckDb connection) {
    return new ParquetWriter(parquet(), location, connection);
  }

  private ParquetOptions parquet() {
    return ParquetOptions.of(
        options,
        properties.getOrDefault(TableProperties.PARQUET_COMPRESSION, "zstd"),
        properties.get(TableProperties.WRITE_TARGET_FILE_SIZE_BYTES));
  }

  /** About the bytes that a file should have. */
  long targetSize() {
    return requireNonNull(parquet().fileSize());
  }

  /** Refuses a table whose rows cannot be written anew. */
  static void requireRewritable(Schema schema, TableName table, String remedy) {
    for (NestedField field : schema.columns()) {
      if (!IcebergTypes.isWritable(field.type()) && field.type().typeId() != Type.TypeID.UNKNOWN) {
        throw new LoadException(
            ErrorCode.UNSUPPORTED_TYPE,
            "column %s of table %s has the type %s, which Waybill cannot write, so a changed row would lose its value; %s"
                .formatted(
                    Texts.quote(field.name()), table, IcebergTypes.name(field.type()), remedy));
      }
    }
  }

  static TableField numbered(NestedField field) {
    return new TableField(
        IcebergTypes.column(field),
        (long) field.fieldId(),
        null,
        null,
        IcebergTypes.members(field.type()).stream().map(IcebergLayout::numbered).toList());
  }

  /** The location of a new file of some spec's partition. */
  String locationOf(String name, PartitionSpec itsSpec, StructLike partition) {
    LocationProvider places = LocationProviders.locationsFor(location, properties);
    return itsSpec.isUnpartitioned()
        ? places.newDataLocation(name)
        : places.newDataLocation(itsSpec, partition, name);
  }

  String locationOf(StagedFile file, String name) {
    return locationOf(name, spec, Partitions.value(spec, file.partition()));
  }

  @Override
  public String relativePath(StagedFile file, String name) {
    String place = locationOf(file, name);
    if (!place.startsWith(dataLocation())) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "--spark does not work with a table whose data files go outside its folder and its write.data.path; load without --spark");
    }
    return place.substring(dataLocation().length());
  }

  /** What a manifest will say of a file at this location. */
  DataFile describe(StagedFile file, String place) {
    DataFiles.Builder builder =
        DataFiles.builder(spec)
            .withPath(place)
            .withFormat(FileFormat.PARQUET)
            .withFileSizeInBytes(file.bytes())
            .withMetrics(
                FileMetrics.of(
                    file, schema, MetricsConfig.from(properties, schema, SortOrder.unsorted())));
    return spec.isUnpartitioned()
        ? builder.build()
        : builder.withPartition(Partitions.value(spec, file.partition())).build();
  }

  @Override
  public String digest() {
    return DigestText.digest(
        SchemaParser.toJson(new Schema(schema.columns())) + PartitionSpecParser.toJson(spec));
  }
}
