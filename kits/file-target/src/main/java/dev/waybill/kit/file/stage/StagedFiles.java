package dev.waybill.kit.file.stage;

import static dev.waybill.sql.DuckDbSql.identifier;
import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.batch.RowEncoding;
import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.run.ScratchSpace;
import dev.waybill.api.source.ReadAccount;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.Scan;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.ColumnMapping;
import dev.waybill.api.type.DataType;
import dev.waybill.files.io.FileIo;
import dev.waybill.files.io.FilePaths;
import dev.waybill.files.table.DataFile;
import dev.waybill.files.table.ParquetTable;
import dev.waybill.files.table.TableField;
import dev.waybill.files.table.TableStore;
import dev.waybill.kit.file.table.FileLayout;
import dev.waybill.kit.file.table.ParquetSql;
import dev.waybill.kit.file.table.Placement;
import dev.waybill.kit.file.table.StagedFile;
import dev.waybill.kit.file.table.TableUpdate;
import dev.waybill.sql.BatchShape;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.RowRule;
import dev.waybill.sql.SqlScan;
import dev.waybill.sql.scan.ScanQuery;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Writes the rows of a load in a table's layout, and reads them back. */
record StagedFiles(TablePlan plan, FileLayout layout) {

  /** The names of the columns that a writer is given. */
  List<String> given() {
    return plan.stagedColumns().stream().map(ColumnMapping::name).toList();
  }

  private List<Column> givenColumns() {
    Set<String> given = Set.copyOf(given());
    return layout.columns().stream().filter(column -> given.contains(column.name())).toList();
  }

  /** The given columns that take no NULL. */
  List<String> required() {
    return givenColumns().stream().filter(column -> !column.nullable()).map(Column::name).toList();
  }

  List<RowRule> rules() {
    List<RowRule> rules = new ArrayList<>();
    for (Column column : givenColumns()) {
      if (!column.nullable()) {
        rules.add(
            new RowRule(
                column.name(), identifier(column.name()) + " IS NOT NULL", RowRule.NULL_REFUSED));
      }
      rules.addAll(layout.rules(column));
    }
    return rules;
  }

  /** Gives a query of the given columns all those of the layout, in their types. */
  String withDefaults(String query) {
    Set<String> given = Set.copyOf(given());
    String select =
        ParquetSql.select(
            layout.columns(),
            column ->
                given.contains(column.name())
                    ? identifier(column.name())
                    : layout.defaultValue(column));
    return "SELECT %s FROM %s".formatted(select, DuckDbSql.enclose(query));
  }

  /** Writes a query of the given columns, and returns the files that have rows. */
  List<StagedFile> write(String query, Path path, DuckDb connection) {
    return withRows(layout.write(withDefaults(query), path, connection));
  }

  /** The layout's encoding, if the rows come with all of its columns and need no check. */
  @Nullable RowEncoding encoding() {
    List<String> all = layout.columns().stream().map(Column::name).toList();
    return given().equals(all) && rules().isEmpty() ? layout.encoding() : null;
  }

  List<StagedFile> writeEncoded(BatchReader batches, Path path, DuckDb connection) {
    return withRows(layout.writeEncoded(batches, path, connection));
  }

  private static List<StagedFile> withRows(List<StagedFile> written) {
    List<StagedFile> files = new ArrayList<>();
    for (StagedFile file : written) {
      if (file.rows() > 0) {
        files.add(file);
      } else {
        ScratchSpace.deleteQuietly(file.localPath());
      }
    }
    return files;
  }

  /** Readies for the commit the files that a write has made of stored rows. */
  static List<StagedFile> placeWithRows(List<StagedFile> written, TableUpdate update) {
    List<StagedFile> placed = new ArrayList<>();
    for (StagedFile file : withRows(written)) {
      String place = update.placement().placeOf(file);
      if (place != null) {
        update.placement().move(file.localPath(), place);
      }
      placed.add(place == null ? file : file.placedAt(place));
    }
    return placed;
  }

  StagedFile writeEmpty(Path path, DuckDb connection) {
    return layout.writeEmpty(noRows(), path, connection);
  }

  private String noRows() {
    return new BatchShape(layout.columns(), false, false).emptyQuery();
  }

  static long rows(List<StagedFile> files) {
    return files.stream().mapToLong(StagedFile::rows).sum();
  }

  /** The rows in files. Those that wait here are counted now; the others were before they moved. */
  long count(List<StagedFile> files, DuckDb connection) {
    List<StagedFile> waiting = files.stream().filter(file -> !file.isPlaced()).toList();
    long counted = waiting.isEmpty() ? 0 : layout.count(waiting, connection);
    return rows(files) - rows(waiting) + counted;
  }

  /** Names the place of each file that does not wait for the commit, once it has been counted. */
  List<StagedFile> namePlaces(List<StagedFile> files, Placement placement, DuckDb connection) {
    List<StagedFile> named = new ArrayList<>();
    for (StagedFile file : files) {
      String place = placement.placeOf(file);
      named.add(place == null ? file : file.placedAt(place));
    }
    if (!named.equals(files)) {
      long counted = layout.count(files, connection);
      if (counted != rows(files)) {
        throw new LoadException(
            ErrorCode.COUNT_MISMATCH,
            "%s were written for table %s, but their files hold %s, so nothing was loaded"
                .formatted(Texts.count(rows(files), "row"), plan.request().name(), counted));
      }
    }
    return named;
  }

  /** Moves the files that do not wait for the commit. */
  List<StagedFile> place(List<StagedFile> files, Placement placement, DuckDb connection) {
    List<StagedFile> named = namePlaces(files, placement, connection);
    for (int i = 0; i < files.size(); i++) {
      if (named.get(i).isPlaced()) {
        placement.move(files.get(i).localPath(), named.get(i).path());
      }
    }
    return named;
  }

  /**
   * The layout's columns in staged files.
   *
   * @param io is asked only if the files are in a store
   */
  StagedRows read(List<StagedFile> files, Supplier<FileIo> io) {
    return (connection, closer) -> {
      if (files.isEmpty()) {
        return noRows();
      }
      return FilePaths.isRemote(files.get(0).path())
          ? readFromStore(files, io.get(), connection, closer)
          : layout.read(files, connection, closer);
    };
  }

  private String readFromStore(
      List<StagedFile> files, FileIo io, DuckDb connection, Closer closer) {
    List<DataFile> stored =
        files.stream()
            .map(
                file ->
                    new DataFile(
                        file.path(), file.bytes(), null, layout.constants(file), null, null))
            .toList();
    List<TableField> fields = layout.columns().stream().map(TableField::named).toList();
    TableStore store = new TableStore(io, connection.context());
    Scan scan =
        new ParquetTable(fields, stored, null, null, List.of())
            .scan(ReadRequest.DEFAULT, store, closer.add(connection.duplicate()));
    return "SELECT %s FROM (%s)"
        .formatted(
            DuckDbSql.identifiers(fields.stream().map(TableField::name).toList()),
            ScanQuery.openStrictly(scan, connection, closer));
  }

  /** The given columns of staged rows, as a scan that only this connection can run. */
  Scan readBack(StagedRows rows, DuckDb only) {
    List<String> names = given();
    Map<String, DataType> types = new HashMap<>();
    layout.columns().forEach(column -> types.put(column.name(), column.type()));
    return new SqlScan() {
      @Override
      public List<Column> columns() {
        return names.stream()
            .map(name -> Column.of(name, requireNonNull(types.get(name))))
            .toList();
      }

      @Override
      public DuckDb connection() {
        return only;
      }

      @Override
      public String open(DuckDb connection, ReadAccount account, Closer closer) {
        return "SELECT %s FROM (%s)"
            .formatted(
                ParquetSql.select(columns(), column -> identifier(column.name())),
                rows.open(connection, closer));
      }
    };
  }
}
