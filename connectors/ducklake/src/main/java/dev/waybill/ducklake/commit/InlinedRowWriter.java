package dev.waybill.ducklake.commit;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.ducklake.catalog.CatalogBatch;
import dev.waybill.ducklake.catalog.CatalogDialect;
import dev.waybill.ducklake.metadata.FileEntry;
import dev.waybill.ducklake.metadata.InlinedTables;
import dev.waybill.ducklake.metadata.LakeField;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The rows and deletes that one snapshot adds to the catalog's own tables, or takes from them. */
final class InlinedRowWriter {
  private final SnapshotWriter writer;
  private final LakeTableChange change;
  private final long table;
  private final CatalogBatch rows;
  private final CatalogDialect dialect;
  private @Nullable InlinedTables tables;

  InlinedRowWriter(SnapshotWriter writer, LakeTableChange change, long table) {
    this.writer = writer;
    this.change = change;
    this.table = table;
    rows = writer.rows();
    dialect = writer.catalog().dialect();
  }

  private InlinedTables tables() {
    if (tables == null) {
      tables = writer.inlinedTables(table);
    }
    return tables;
  }

  /** Comes before {@link #insert}, as a row's next version has the same id. */
  void remove() {
    if (change.endsAllInlinedRows) {
      tables().names().stream()
          .filter(name -> tables().count(name, "end_snapshot IS NULL") > 0)
          .forEach(name -> end(name, ""));
    }
    change.endedInlinedRows.forEach(
        (name, ids) ->
            CatalogBatch.chunks(ids)
                .forEach(some -> end(name, dialect.fill(" AND row_id IN (?)", some))));
    for (String name : change.flushedTables) {
      rows.add(
          "DELETE FROM "
              + CatalogDialect.name(name)
              + tables().spell(" WHERE begin_snapshot <= " + change.filesAsOf));
    }
    writeDeletes();
  }

  private void end(String name, String condition) {
    rows.add(
        "UPDATE "
            + CatalogDialect.name(name)
            + tables()
                .spell(
                    " SET end_snapshot = %s WHERE end_snapshot IS NULL%s"
                        .formatted(writer.newSnapshot(), condition)));
    writer.note(change, "inlined_delete", table);
  }

  private void writeDeletes() {
    String name = InlinedTables.ofDeletes(table);
    List<Long> folded =
        change.deleteFiles.values().stream()
            .map(LakeTableChange.NewDeletes::of)
            .filter(file -> !file.deletedInline().isEmpty())
            .map(FileEntry::id)
            .toList();
    CatalogBatch.chunks(folded)
        .forEach(some -> rows.execute("DELETE FROM " + name + " WHERE file_id IN (?)", some));
    List<String> positions = new ArrayList<>();
    change.inlinedDeletes.forEach(
        (file, some) ->
            some.forEach(
                position ->
                    positions.add(
                        dialect.fill("(?, ?, ?)", file, position, writer.newSnapshot()))));
    if (!positions.isEmpty()) {
      writer.catalog().createTable(name, "file_id BIGINT, row_id BIGINT, begin_snapshot BIGINT");
      insertInto(name, positions);
      writer.note(change, "inlined_delete", table);
      // The extension's compaction looks only for this.
      writer.note(change, "deleted_from_table", table);
    }
  }

  /**
   * @param firstRowId for the rows that have none
   */
  void insert(InlinedInsert inserted, long firstRowId) {
    List<LakeField> fields = change.table().fields();
    String name = tables().current();
    if (name == null) {
      // Readers find its columns by a version in which the table's changed.
      name = tables().create(tables().latestVersion(), fields, rows);
      writer.changeSchema();
    }
    List<String> all = new ArrayList<>();
    for (InlinedInsert.Row row : inserted.rows()) {
      StringJoiner values = new StringJoiner(", ", "(", ")");
      values.add(
          dialect.fill(
              "?, ?, NULL",
              requireNonNullElse(row.id(), firstRowId + all.size()),
              writer.newSnapshot()));
      for (int i = 0; i < fields.size(); i++) {
        values.add(dialect.inlinedValue(row.values().get(i), fields.get(i).type()));
      }
      all.add(values.toString());
    }
    insertInto(CatalogDialect.name(name), all);
    writer.note(change, "inlined_insert", table);
  }

  private void insertInto(String name, List<String> values) {
    CatalogBatch.chunks(values)
        .forEach(
            some -> rows.add("INSERT INTO %s VALUES %s".formatted(name, String.join(", ", some))));
  }
}
