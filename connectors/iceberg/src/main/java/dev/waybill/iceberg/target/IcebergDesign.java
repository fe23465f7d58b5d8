package dev.waybill.iceberg.target;

import static dev.waybill.api.Texts.quote;
import static dev.waybill.sql.DuckDbSql.identifier;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.apache.iceberg.types.Types.NestedField.optional;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.target.ColumnChange;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.ColumnMapping;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.Fidelity;
import dev.waybill.iceberg.catalog.Placeholder;
import dev.waybill.iceberg.schema.IcebergTypes;
import dev.waybill.iceberg.schema.Partitions;
import dev.waybill.iceberg.schema.TableFeatures;
import dev.waybill.kit.file.table.TableDesign;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** The definition that a load gives a table, or finds it with. */
final class IcebergDesign implements TableDesign {

  private final TableRequest request;
  private final @Nullable BaseTable existing;
  private final @Nullable BaseTable placeholder;
  private final List<String> statements = new ArrayList<>();
  private final List<String> notices = new ArrayList<>();
  private final Map<String, String> properties = new HashMap<>();
  private final Schema schema;
  private final PartitionSpec spec;

  IcebergDesign(TableRequest request, @Nullable BaseTable found, List<String> partitionBy) {
    this.request = request;
    placeholder =
        found != null && (Placeholder.is(found) || request.dropped() != null) ? found : null;
    existing = placeholder == null ? found : null;
    schema = existing == null ? newSchema() : evolve(existing.updateSchema()).apply();
    spec = Partitions.parse(partitionBy, schema, request.name());
    if (existing == null) {
      statements.add(
          schema.columns().stream()
                  .map(
                      field ->
                          identifier(field.name())
                              + " "
                              + IcebergTypes.name(field.type())
                              + (field.isRequired() ? " NOT NULL" : ""))
                  .collect(
                      joining(
                          ", ",
                          (request.dropped() == null ? "CREATE TABLE " : "REPLACE TABLE ")
                              + request.name()
                              + " (",
                          ")"))
              + (partitionBy.isEmpty()
                  ? ""
                  : " PARTITIONED BY (" + String.join(", ", partitionBy) + ")"));
    } else {
      requireWritable(existing);
      for (String column : exchangedColumns()) {
        notices.add(
            "the table's files are written anew, as Iceberg cannot read column %s in its new type"
                .formatted(quote(column)));
      }
    }
    if (!request.primaryKey().isEmpty()) {
      notices.add("the primary key is left out, as Iceberg enforces no keys");
    }
  }

  TableRequest request() {
    return request;
  }

  /** The table as it was when the load was planned; null if there was none. */
  @Nullable BaseTable existing() {
    return existing;
  }

  /** What has a new table's name, if anything: a placeholder, or the table that is recreated. */
  @Nullable BaseTable placeholder() {
    return placeholder;
  }

  /** Of a new table, the catalog has the last word on its field ids. */
  Schema schema() {
    return schema;
  }

  /** Of a new table. */
  PartitionSpec spec() {
    return spec;
  }

  /** Of a new table. */
  Map<String, String> properties() {
    return properties;
  }

  @Override
  public boolean isPartitioned() {
    return !Partitions.keys(existing == null ? spec : existing.spec()).isEmpty();
  }

  private Schema newSchema() {
    AtomicInteger lastId = new AtomicInteger();
    List<NestedField> fields = new ArrayList<>();
    for (Column column : request.columns()) {
      NestedField field =
          optional(
              lastId.incrementAndGet(),
              column.name(),
              IcebergTypes.of(column.type(), lastId),
              column.comment());
      fields.add(column.nullable() ? field : field.asRequired());
      DataType stored = IcebergTypes.read(field.type());
      if (stored.contains(DataType::inNanoseconds)) {
        properties.put(TableProperties.FORMAT_VERSION, "3");
        notices.add(
            "column %s counts nanoseconds, so the table has format version 3, which older engines cannot read; to avoid that, give it microseconds with --type"
                .formatted(quote(column.name())));
      }
      if (!column.type().kind().isNested()
          && column.type().kind() != stored.kind()
          && !stored.kind().isInteger()) {
        notices.add(
            "column %s is stored as %s, as Iceberg has no %s"
                .formatted(
                    quote(column.name()), IcebergTypes.name(field.type()), column.type().kind()));
      }
    }
    if (request.comment() != null) {
      properties.put(TableProperties.COMMENT, request.comment());
    }
    try {
      return new Schema(fields);
    } catch (ValidationException e) {
      throw new LoadException(
          ErrorCode.COLUMN_MISMATCH,
          "table %s would have a column with the name of another one's member (%s); rename it with --select"
              .formatted(request.name(), Texts.printable(String.valueOf(e.getMessage()))),
          e);
    }
  }

  /** Adds the load's changes of columns. */
  UpdateSchema evolve(UpdateSchema update) {
    return new SchemaChanges(request, requireNonNull(existing)).applyTo(update);
  }

  /** The columns that get a new field, so that the table's rows must be written anew. */
  List<String> exchangedColumns() {
    return existing == null ? List.of() : new SchemaChanges(request, existing).exchanged();
  }

  private void requireWritable(BaseTable table) {
    TableFeatures.requireKnown(table, schema, request.name());
    Partitions.requireWritable(table.spec(), request.name());
    if (spec.isPartitioned() && !Partitions.keys(spec).equals(Partitions.keys(table.spec()))) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "table %s is not partitioned as --partition-by says; leave the option out, or load into a new table"
              .formatted(request.name()));
    }
    for (NestedField field : schema.columns()) {
      boolean given =
          request.columns().stream().anyMatch(column -> column.name().equals(field.name()));
      if (!IcebergTypes.isWritable(field.type())
          && (given
              || field.isRequired()
              || field.initialDefault() != null
              || field.writeDefault() != null)) {
        throw new LoadException(
            ErrorCode.UNSUPPORTED_TYPE,
            "column %s of table %s has the type %s, which Waybill cannot write; load into a new table"
                .formatted(quote(field.name()), request.name(), IcebergTypes.name(field.type())));
      }
    }
    for (ColumnChange change : request.changes()) {
      statements.add(
          change.statement(
              request.name().toString(),
              identifier(change.column()),
              IcebergTypes.name(schema.findType(change.column()))));
      if (table.operations().current().formatVersion() < 3
          && IcebergTypes.delivered(change.type()).contains(DataType::inNanoseconds)) {
        throw new LoadException(
            ErrorCode.UNSUPPORTED_TYPE,
            "column %s counts nanoseconds, which table %s cannot before format version 3; give it microseconds with --type"
                .formatted(quote(change.column()), request.name()));
      }
    }
  }

  @Override
  public TablePlan plan() {
    return new TablePlan(
        request, request.columns().stream().map(this::mapping).toList(), statements, notices);
  }

  private ColumnMapping mapping(Column column) {
    Type type = schema.asStruct().fieldType(column.name());
    DataType stored = IcebergTypes.read(type);
    boolean asNew =
        stored.equals(IcebergTypes.read(IcebergTypes.of(column.type(), new AtomicInteger())));
    DataType delivered = asNew ? IcebergTypes.delivered(column.type()) : stored;
    return new ColumnMapping(
        column.name(),
        column.type(),
        IcebergTypes.name(type),
        delivered,
        Fidelity.of(column.type(), stored));
  }
}
