package dev.waybill.files.format.parquet;

import static dev.waybill.sql.DuckDbSql.identifier;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Place;
import dev.waybill.api.Rejection;
import dev.waybill.api.Texts;
import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.source.Origins;
import dev.waybill.api.source.ReadAccount;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.SampleMisledException;
import dev.waybill.api.source.Scan;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.files.format.InputFile;
import dev.waybill.files.format.NeededColumns;
import dev.waybill.files.format.arrow.PandasPeriods;
import dev.waybill.files.format.union.FileGroup;
import dev.waybill.sql.BatchShape;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.RowRule;
import dev.waybill.sql.SqlScan;
import dev.waybill.sql.convert.Conversions;
import dev.waybill.sql.convert.GuardedSelect;
import dev.waybill.sql.scan.ResumableScan;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads Parquet files that have one schema. */
final class ParquetScan implements SqlScan, ResumableScan {
  /** Shows all values of a column, in turns: as a column's name, and a table that has it. */
  interface Values {
    void show(int column, BiConsumer<String, String> reader);
  }

  private static final int VALUES_WORTH_A_QUERY = 1 << 18;

  private final ParquetFiles files;
  private final long rows;
  private final ParquetPlanning planning;
  private final DuckDb duckDb;
  private final List<ParquetColumn> stored;
  private final boolean int96;
  private final List<ColumnReading> readings = new ArrayList<>();
  private final List<RowRule> rules = new ArrayList<>();
  private final List<String> notices = new ArrayList<>();
  private @Nullable NeededColumns projection;

  /**
   * @param elsewhere where the rows are, if {@code files} only stand for their schema
   */
  ParquetScan(
      ParquetFiles files,
      long rows,
      ArrowSchema arrow,
      ParquetPlanning planning,
      @Nullable Values elsewhere) {
    this.files = files;
    this.rows = rows;
    this.planning = planning;
    duckDb = planning.duckDb();
    stored = ParquetColumn.read(files.first(), duckDb);
    int96 = stored.stream().anyMatch(ParquetColumn::hasInt96);
    Values allValues =
        elsewhere != null
            ? elsewhere
            : (column, reader) -> reader.accept("c" + column, files.table(stored.size(), int96));
    List<String> spellings = stored.stream().map(ParquetColumn::name).toList();
    try {
      List<String> described =
          duckDb.query(
              "DESCRIBE FROM "
                  + files.only(files.indexes().subList(0, 1)).table(stored.size(), int96),
              row -> row.getString(2));
      List<DataType> given = new ArrayList<>();
      List<Column> spelled = new ArrayList<>();
      for (int i = 0; i < stored.size(); i++) {
        given.add(ParquetFormat.type(spellings.get(i), described.get(i)));
        spelled.add(Column.of(spellings.get(i), stored.get(i).spelled(given.get(i))));
      }
      List<Column> named = planning.names().columns(files.first().name(), spelled, notices);
      for (int i = 0; i < stored.size(); i++) {
        ColumnReading reading =
            new ColumnReading(given.get(i), named.get(i), planning.textAsBytes());
        if (stored.get(i).hasInt96()) {
          readInt96(reading, i, given.get(i), allValues);
        }
        readAs(reading, arrow.typeOf(i, spellings, reading.column().type()));
        refuseWideDecimals(reading, stored.get(i).widestDecimal());
        readings.add(reading);
      }
    } catch (LoadException e) {
      files.diagnose(e, duckDb, file -> {});
      throw e;
    }
    if (readings.stream().anyMatch(reading -> !reading.rules().isEmpty())) {
      projection().choose(spellings).forEach(i -> rules.addAll(readings.get(i).rules()));
    }
  }

  private void readInt96(ColumnReading reading, int index, DataType given, Values allValues) {
    Int96 needed;
    try {
      needed = Int96.needed(reader -> allValues.show(index, reader), given, duckDb);
    } catch (LoadException e) {
      throw Unreadable.ofInt96(files, reading.column().name(), e);
    }
    reading.readInt96(needed);
    if (needed == Int96.TEXT) {
      notices.add(
          "column %s is text, as no timestamp type holds both its nanoseconds and its years before 1678 or after 2261"
              .formatted(Texts.quote(reading.column().name())));
    }
  }

  private void readAs(ColumnReading reading, DataType stated) {
    Column column = reading.column();
    if (stated.contains(ArrowSchema.PERIOD::equals)) {
      PandasPeriods.requireDeclared(files.first().name(), column, planning.request());
    } else if (!isDeclared(column)) {
      reading.readAs(stated);
    }
  }

  /** Whether the user has asked for a column in the very type that it has. */
  private boolean isDeclared(Column column) {
    return column.type().equals(planning.request().declaredType(column.name()));
  }

  private void refuseWideDecimals(ColumnReading reading, int digits) {
    Column column = reading.column();
    if (digits > DataType.MAX_DECIMAL_PRECISION && !isDeclared(column)) {
      String refusal =
          "%s, column %s: decimals of %s digits cannot be read exactly, as %s is the most; export the column as text, leave it out with --select, or round it with --type COLUMN=%s"
              .formatted(
                  Texts.printable(files.first().name()),
                  Texts.quote(column.name()),
                  digits,
                  DataType.MAX_DECIMAL_PRECISION,
                  column.type());
      if (planning.request().select() == null) {
        throw new LoadException(ErrorCode.UNSUPPORTED_TYPE, refusal);
      }
      reading.failIfUsed(refusal);
    }
  }

  private synchronized NeededColumns projection() {
    if (projection == null) {
      try (DuckDb own = duckDb.duplicate()) {
        projection = NeededColumns.of(planning.request(), own);
      }
    }
    return projection;
  }

  /** The position of a column that these files store in just this type; -1 if there is none. */
  int storedAs(Column column) {
    for (int i = 0; i < readings.size(); i++) {
      Column own = readings.get(i).column();
      if (UniqueNames.fold(own.name()).equals(UniqueNames.fold(column.name()))
          && own.type().equals(column.type())
          && readings.get(i).isAsStored()) {
        return i;
      }
    }
    return -1;
  }

  /** Reads some of the files as the whole does. */
  private ParquetScan(ParquetScan whole, ParquetFiles some) {
    files = some;
    planning = whole.planning;
    duckDb = whole.duckDb;
    stored = whole.stored;
    int96 = whole.int96;
    readings.addAll(whole.readings);
    rules.addAll(whole.rules);
    rows =
        duckDb.queryLong(
            "SELECT count(*) FROM read_parquet(%s, hive_partitioning = false)"
                .formatted(some.list()));
  }

  @Override
  public List<Scan> resumableSplits() {
    return ResumableScan.groups(files.indexes()).stream()
        .<Scan>map(group -> new ParquetScan(this, files.only(group)))
        .toList();
  }

  FileGroup fileGroup() {
    return new FileGroup(
        files.first().name(), readings.stream().map(ColumnReading::column).toList(), this);
  }

  @Override
  public List<Column> columns() {
    return FileGroup.settled(fileGroup().columns());
  }

  @Override
  public List<String> decisions() {
    return List.of("read as Parquet");
  }

  @Override
  public List<String> notices() {
    return notices;
  }

  @Override
  public Origins origins() {
    return planning.origins();
  }

  @Override
  public String open(DuckDb connection, ReadAccount account, Closer closer) {
    return openParts(1, account, closer).get(0).apply(connection);
  }

  @Override
  public List<Function<DuckDb, String>> openParts(int wanted, ReadAccount account, Closer closer) {
    PageChecksums.verify(
        files.copies(), all -> all.only(projection().choose(all.names())), duckDb.context());
    AtomicLong accepted = new AtomicLong(rows);
    account.countAccepted(accepted::get);
    Consumer<Rejection> rejects =
        rejection -> {
          account.reject(rejection);
          accepted.decrementAndGet();
        };
    int worthwhile = (int) Math.min(wanted, rows * stored.size() / VALUES_WORTH_A_QUERY);
    return ParquetPart.divide(files, worthwhile, duckDb).stream()
        .<Function<DuckDb, String>>map(
            part -> connection -> query(part, part.files().origin(), connection, rejects))
        .toList();
  }

  /** The rows of any files that have this schema, for one connection to read. */
  String query(ParquetPart part, String origin, DuckDb connection, Consumer<Rejection> rejects) {
    ParquetFiles some = part.files();
    List<Column> inputs = inputs();
    // The names come last, where none can be taken for a column of the file's.
    String query =
        "SELECT * FROM (SELECT %s, %s FROM %s WHERE %s) AS named(%s, %s)"
            .formatted(
                some.inBands() ? "COLUMNS('^c\\d+$')" : "*",
                origin,
                some.table(stored.size(), int96),
                part.condition(),
                DuckDbSql.identifiers(inputs.stream().map(Column::name).toList()),
                ORIGIN);
    if (!rules.isEmpty()) {
      GuardedSelect guard =
          new GuardedSelect(
              new BatchShape(inputs, true, false), List.of(), Conversions.Purpose.SQL_TARGET);
      inputs.forEach(input -> guard.select(input, input, ""));
      rules.forEach(guard::require);
      query =
          guard.over(
              query,
              connection,
              (row, key, column, reason, rawText) ->
                  rejects.accept(
                      new Rejection(
                          ErrorCode.VALUE_REFUSED,
                          origins().place(requireNonNull(row)),
                          column,
                          reason,
                          rawText)));
    }
    return readings.stream()
        .map(reading -> reading.value() + " AS " + identifier(reading.input().name()))
        .collect(joining(", ", "SELECT ", ", " + ORIGIN + " FROM (" + query + ")"));
  }

  private List<Column> inputs() {
    return readings.stream().map(ColumnReading::input).toList();
  }

  @Override
  public OptionalLong rowCount() {
    boolean maySetAside = !rules.isEmpty() && duckDb.context().keepsRawText();
    return maySetAside ? OptionalLong.empty() : OptionalLong.of(rows);
  }

  @Override
  public long storedBytes() {
    return files.storedBytes();
  }

  @Override
  public OptionalLong rowBytes() {
    return OptionalLong.of(rowBytes(files));
  }

  long rowBytes(ParquetFiles some) {
    try (DuckDb own = duckDb.duplicate()) {
      return RowWidth.of(some, stored, inputs(), own);
    }
  }

  @Override
  public void diagnose(LoadException failure) {
    diagnose(files, failure);
  }

  void diagnose(ParquetFiles some, LoadException failure) {
    try {
      some.diagnose(failure, duckDb, this::refuseBadText);
    } catch (LoadException cause) {
      retryInBands(some, cause);
      throw cause;
    }
    retryInBands(some, failure);
  }

  private void retryInBands(ParquetFiles some, LoadException failure) {
    if (failure.code() == ErrorCode.OUT_OF_MEMORY
        && planning.request().evidence() == ReadRequest.Evidence.SAMPLE
        && ColumnBands.askFor(stored.size(), duckDb.context())) {
      throw new SampleMisledException(Place.somewhereIn(some.first().name()));
    }
  }

  private void refuseBadText(InputFile file) {
    if (duckDb.context().keepsRawText()
        && planning.request().evidence() == ReadRequest.Evidence.SAMPLE) {
      // The next attempt reads text as bytes, and so can set the rows aside.
      throw new SampleMisledException(Place.somewhereIn(file.name()));
    }
    if (!planning.textAsBytes()) {
      BadText.locate(file, planning.request(), duckDb);
    }
  }
}
