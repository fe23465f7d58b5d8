package dev.waybill.ducklake.register;

import static dev.waybill.api.Texts.quote;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.ducklake.commit.LakeTableChange;
import dev.waybill.ducklake.metadata.LakeField;
import dev.waybill.ducklake.metadata.LakeMetadata;
import dev.waybill.ducklake.metadata.LakeTypes;
import dev.waybill.ducklake.metadata.Partitioning;
import dev.waybill.files.table.DataFile;
import dev.waybill.files.table.ListedTable;
import dev.waybill.files.table.ParquetTable;
import dev.waybill.files.table.TableField;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Makes tables of another format part of a lake, with their files where they lie. */
public final class TableRegistration {
  private TableRegistration() {}

  /**
   * The new tables with their files, unless the lake would read other rows from them.
   *
   * @param table the name for the only one; null to keep the names
   */
  public static List<LakeTableChange> of(
      List<ListedTable> tables,
      @Nullable String table,
      LakeMetadata metadata,
      LoadContext context) {
    if (table != null && tables.size() > 1) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "--table names one table, and there are %s to register; choose one with --from-table"
              .formatted(tables.size()));
    }
    Set<TableName> taken = new HashSet<>();
    List<LakeTableChange> changes = new ArrayList<>();
    for (ListedTable listed : tables) {
      TableName name = table == null ? listed.name() : TableName.parse(table);
      if (metadata.table(name) != null
          || metadata.view(name) != null
          || !taken.add(LakeMetadata.key(name))) {
        throw new LoadException(
            ErrorCode.TABLE_EXISTS,
            "the name %s is taken in the lake; choose other tables with --from-table, or another name with --table"
                .formatted(name));
      }
      changes.add(of(listed, name, metadata, context));
    }
    return changes;
  }

  private static LakeTableChange of(
      ListedTable listed, TableName name, LakeMetadata metadata, LoadContext context) {
    ParquetTable source = listed.table();
    for (DataFile file : source.files()) {
      if (file.deletedPositions() != null || file.deletedValues() != null) {
        throw new LoadException(
            ErrorCode.CONSTRAINT_VIOLATED,
            "table %s has deleted rows in %s, which would come back in the lake; compact the table first, or copy it with waybill load"
                .formatted(listed.name(), Texts.printable(file.path())));
      }
    }
    AtomicLong lastId = new AtomicLong();
    List<LakeField> fields = new ArrayList<>();
    Map<Long, TableField> origins = new HashMap<>();
    for (TableField column : source.fields()) {
      LakeField.requireFreeName(column.name());
      if (!LakeTypes.known(column.type()).equals(column.type())) {
        throw new LoadException(
            ErrorCode.UNSUPPORTED_TYPE,
            "column %s of table %s has the type %s, which a lake lacks; copy the table with waybill load"
                .formatted(quote(column.name()), listed.name(), column.type()));
      }
      LakeField field = LakeField.of(column.column(), lastId);
      fields.add(field);
      pair(field, column, origins);
    }
    LakeTableChange change =
        new LakeTableChange(
            metadata.newTable(name, fields, source.comment(), Partitioning.NONE), null);
    if (!source.files().isEmpty()) {

      new FileRegistration(source.files(), origins, listed.store(), context)
          .files(change.table())
          .forEach(change::addFile);
    }
    return change;
  }

  private static void pair(LakeField field, TableField origin, Map<Long, TableField> origins) {
    origins.put(field.id(), origin);
    for (int i = 0; i < field.children().size(); i++) {
      pair(field.children().get(i), origin.children().get(i), origins);
    }
  }
}
