package dev.waybill.ducklake.write;

import static dev.waybill.api.Texts.quote;
import static dev.waybill.sql.DuckDbSql.identifier;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.target.ColumnChange;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.ColumnMapping;
import dev.waybill.api.type.DataType;
import dev.waybill.ducklake.catalog.CatalogAddress;
import dev.waybill.ducklake.metadata.LakeField;
import dev.waybill.ducklake.metadata.LakeMetadata;
import dev.waybill.ducklake.metadata.LakeTable;
import dev.waybill.ducklake.metadata.LakeTypes;
import dev.waybill.ducklake.metadata.Partitioning;
import dev.waybill.kit.file.table.TableDesign;
import dev.waybill.sql.DuckDbSql;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/** A table's definition after a load: created, evolved, or as it is. */
final class LakeTableDesign implements TableDesign {
  private final TableRequest request;
  private final ZoneId zone;
  private final List<String> statements = new ArrayList<>();
  private final List<String> notices = new ArrayList<>();
  private final LakeTable table;

  LakeTableDesign(
      TableRequest request,
      LakeMetadata metadata,
      List<String> partitionBy,
      CatalogAddress address,
      ZoneId zone) {
    this.request = request;
    this.zone = zone;
    LakeTable existing = metadata.table(request.name());
    if (existing != null && request.dropped() != null) {
      statements.add("DROP TABLE " + spelled(existing));
    }
    table =
        existing == null || request.dropped() != null
            ? create(metadata, partitionBy)
            : evolve(existing, address);
    if (!partitionBy.isEmpty()
        && !Partitioning.parse(partitionBy, table.fields(), request.name(), metadata)
            .keys()
            .equals(table.partitioning().keys())) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "table %s is not partitioned as --partition-by says; leave the option out, or change that first with waybill lake partition"
              .formatted(request.name()));
    }
    table.requireComputablePartitions();
    if (!request.primaryKey().isEmpty()) {
      notices.add("the primary key is left out, as a lake has no keys");
    }
  }

  LakeTable table() {
    return table;
  }

  @Override
  public boolean isPartitioned() {
    return table.isPartitioned();
  }

  @Override
  public TablePlan plan() {
    return new TablePlan(
        request,
        request.columns().stream()
            .map(
                column -> {
                  DataType type = table.field(column.name()).type();
                  return ColumnMapping.storedAs(column, type.toString(), type);
                })
            .toList(),
        statements,
        notices);
  }

  private LakeTable create(LakeMetadata metadata, List<String> partitionBy) {
    AtomicLong lastId = new AtomicLong();
    List<LakeField> fields =
        request.columns().stream().map(column -> newField(column, lastId)).toList();
    LakeTable created =
        metadata.newTable(
            request.name(),
            fields,
            request.comment(),
            Partitioning.parse(partitionBy, fields, request.name(), metadata));
    statements.add(
        fields.stream()
            .map(LakeTableDesign::spelled)
            .collect(joining(", ", "CREATE TABLE " + spelled(created) + " (", ")")));
    if (!partitionBy.isEmpty()) {
      statements.add(
          "ALTER TABLE %s SET PARTITIONED BY (%s)"
              .formatted(spelled(created), String.join(", ", partitionBy)));
    }
    return created;
  }

  private LakeField newField(Column column, AtomicLong lastId) {
    LakeField.requireFreeName(column.name());
    Optional.ofNullable(LakeTypes.notice(column, zone)).ifPresent(notices::add);
    return LakeField.of(column.withType(LakeTypes.storable(column.type())), lastId);
  }

  private LakeTable evolve(LakeTable existing, CatalogAddress address) {
    if (request.changes().isEmpty()) {
      return existing;
    }
    // The ids of dropped columns are not used again.
    AtomicLong lastId =
        new AtomicLong(
            address.read(
                catalog ->
                    catalog.number(
                        "SELECT max(column_id) FROM ducklake_column WHERE table_id = ?",
                        existing.id())));
    List<LakeField> fields = new ArrayList<>(existing.fields());
    for (ColumnChange change : request.changes()) {
      if (change.kind() == ColumnChange.Kind.ADD) {
        LakeField added = newField(Column.of(change.column(), change.type()), lastId);
        fields.add(added);
        statements.add(
            change.statement(
                spelled(existing), identifier(added.name()), DuckDbSql.type(added.type())));
        continue;
      }
      LakeField old = requireNonNull(LakeField.find(fields, change.column()));
      LakeField changed =
          change.kind() == ColumnChange.Kind.ALLOW_NULL
              ? old.allowingNull()
              : old.widenedTo(LakeTypes.storable(change.type()), lastId);
      if (!LakeTypes.promotes(old.type(), changed.type())) {
        notices.add(
            "the table's files are written anew, as a lake cannot read its %s column %s as %s"
                .formatted(old.type(), quote(old.name()), changed.type()));
      }
      fields.set(fields.indexOf(old), changed);
      statements.add(
          change.statement(
              spelled(existing), identifier(old.name()), DuckDbSql.type(changed.type())));
    }
    return existing.withFields(fields);
  }

  private static String spelled(LakeTable table) {
    return identifier(table.schema()) + "." + identifier(table.name().name());
  }

  private static String spelled(LakeField field) {
    return identifier(field.name())
        + " "
        + DuckDbSql.type(field.type())
        + (field.nullable() ? "" : " NOT NULL");
  }
}
