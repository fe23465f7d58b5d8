package dev.waybill.files.table;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.source.BatchScan;
import dev.waybill.api.source.ReadAccount;
import dev.waybill.api.source.Split;
import dev.waybill.files.format.InputFile;
import dev.waybill.files.format.parquet.LocalPiece;
import dev.waybill.files.format.parquet.ParquetFormat;
import dev.waybill.files.format.parquet.PieceStream;
import dev.waybill.sql.ArrowExport;
import dev.waybill.sql.BatchShape;
import dev.waybill.sql.CauseWithheldException;
import dev.waybill.sql.DuckDb;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a table's files piece by piece, in order. Each piece is deleted once it is read. */
final class RemoteFileScan extends FileScan implements BatchScan {
  RemoteFileScan(ParquetTable table, TableStore store, DuckDb duckDb) {
    super(table, store, duckDb);
  }

  @Override
  public List<Split> splits() {
    return List.of(new Split(0, "", weight()));
  }

  @Override
  public BatchReader read(Split split, ReadAccount account) {
    return new Reader(account);
  }

  private final class Inputs implements PieceStream.Inputs {
    private final List<TableField> fields =
        Stream.concat(
                table.fieldsRead().stream(),
                table.files().stream().flatMap(file -> file.mappedFields().values().stream()))
            .distinct()
            .toList();
    private final Set<String> cutoffColumns =
        table.files().stream()
            .flatMap(file -> Stream.ofNullable(file.cutoff()))
            .map(DataFile.Cutoff::column)
            .collect(Collectors.toSet());

    @Override
    public int count() {
      return table.files().size();
    }

    @Override
    public InputFile open(int index) {
      return store.file(table.files().get(index).path());
    }

    @Override
    public boolean wants(String name, @Nullable Long id) {
      return cutoffColumns.contains(name)
          || fields.stream().anyMatch(field -> field.mayBe(name, id));
    }

    @Override
    public void check(int index, long rows) {
      DataFile file = table.files().get(index);
      if (file.rows() != null && file.rows() != rows) {
        throw miscounted(file, rows, file.rows());
      }
    }
  }

  private static LoadException miscounted(DataFile file, long found, long stated) {
    return new LoadException(
        ErrorCode.COUNT_MISMATCH,
        "%s gave %s in place of %s; if it was changed or damaged, put it back from a backup"
            .formatted(Texts.printable(file.path()), Texts.count(found, "row"), stated));
  }

  private final class Reader implements BatchReader {
    private final ReadAccount account;
    private final Closer all = new Closer();
    private final Closer current = new Closer();
    private final DuckDb connection = all.add(duckDb.duplicate());
    private final PieceStream pieces = all.add(new PieceStream(new Inputs(), duckDb.context()));
    private final Map<String, List<StoredField>> layouts = new HashMap<>();
    private @Nullable TableRows sql;
    private PieceStream.@Nullable Rows piece;
    private @Nullable ArrowExport export;
    private long rows;

    Reader(ReadAccount account) {
      this.account = account;
    }

    @Override
    public @Nullable Batch next() {
      while (true) {
        if (piece == null) {
          piece = pieces.next();
          if (piece == null) {
            return null;
          }
          current.add(piece.local());
          export = null;
          rows = 0;
        }
        Batch batch = read(piece);
        if (batch != null) {
          rows += batch.rowCount();
          return batch;
        }
        DataFile file = table.files().get(piece.file());
        if (file.isWhole() && rows != piece.count()) {
          throw miscounted(file, rows, piece.count());
        }
        account.advance(piece.local().size());
        piece = null;
        current.close();
      }
    }

    private @Nullable Batch read(PieceStream.Rows some) {
      try {
        if (export == null) {
          export = current.add(start(some));
        }
        return export.next();
      } catch (CauseWithheldException e) {
        throw diagnosed(
            some, new LoadException(ErrorCode.SOURCE_FAILED, "DuckDB gave no cause", e));
      } catch (LoadException e) {
        throw diagnosed(some, e);
      }
    }

    private ArrowExport start(PieceStream.Rows some) {
      if (sql == null) {
        sql = new TableRows(table, store, connection, all);
      }
      LocalPiece local = some.local();
      List<StoredField> layout =
          layouts.computeIfAbsent(
              some.layout(), key -> StoredField.read(local.local(), local.name(), connection));
      List<Path> files = List.of(local.local());
      SparkCalendar calendar = table.calendars(files, connection).get(0);
      String part = sql.part(List.of(some.file()), files, layout, calendar, some.firstRow());
      return new ArrowExport(
          connection,
          sql.union(List.of(part)),
          new BatchShape(columns(), true, false),
          OptionalLong.of(rowBytes(List.of(local), layout, connection)));
    }

    private LoadException diagnosed(PieceStream.Rows some, LoadException failure) {
      ParquetFormat.diagnose(List.of(some.local()), failure, duckDb);
      return failure;
    }

    @Override
    public void close() {
      try (all) {
        current.close();
      }
    }
  }
}
