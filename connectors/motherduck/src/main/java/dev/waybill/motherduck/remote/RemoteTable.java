package dev.waybill.motherduck.remote;

import static dev.waybill.sql.DuckDbSql.enclose;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Place;
import dev.waybill.api.Texts;
import dev.waybill.api.options.FileOptions;
import dev.waybill.api.source.AssumedHeader;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.Scan;
import dev.waybill.api.source.SourceName;
import dev.waybill.api.source.SourceTable;
import dev.waybill.api.target.RemoteScan;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.motherduck.service.ServiceConnection;
import dev.waybill.sql.BatchShape;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.convert.Conversions;
import dev.waybill.sql.convert.GuardedSelect;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.IntStream;

/** Files that the service reads into one table, with every guard in the SQL. */
public record RemoteTable(
    SourceName name,
    List<RemoteFiles.File> files,
    FileOptions options,
    ServiceConnection service,
    List<String> notices)
    implements SourceTable {

  private record Planned(
      String query,
      List<Column> columns,
      OptionalLong rowCount,
      Place place,
      List<AssumedHeader> assumedHeaders,
      List<String> decisions,
      List<String> notices)
      implements RemoteScan {
    @Override
    public boolean isFiltered() {
      return true;
    }
  }

  public static GuardedSelect layer(List<Column> input, Conversions.Purpose purpose) {
    return new GuardedSelect(new BatchShape(input, false, false), List.of(), purpose);
  }

  @Override
  public Scan plan(ReadRequest request) {
    boolean isText = isText();
    RemoteRows rows =
        isText
            ? new RemoteText(files, options, service).read()
            : RemoteParquet.read(files, service);
    requireNoPartitions(rows.columns());
    GuardedSelect inferred = layer(rows.columns(), Conversions.Purpose.SQL_TARGET);
    List<Column> typed = new ArrayList<>();
    for (Column column : rows.columns()) {
      DataType type = column.type();
      if (isText && request.declaredType(column.name()) == null) {
        type =
            Objects.requireNonNullElse(
                request.targetType(column.name()), rows.types().get(typed.size()));
      }
      typed.add(column.withType(type));
      inferred.select(
          column,
          column.withType(type),
          "does not fit the column's type %s unchanged; widen the column (see --evolve), or load without --remote"
              .formatted(type));
    }
    GuardedSelect declared = layer(typed, Conversions.Purpose.DECLARED);
    for (Column column : typed) {
      DataType type =
          Objects.requireNonNullElse(request.declaredType(column.name()), column.type());
      declared.select(
          column,
          column.withType(type),
          "would change as %s; name a wider --type, or convert it in --select".formatted(type));
    }
    String query =
        "SELECT %s\nFROM (%s)%s"
            .formatted(
                Objects.requireNonNullElse(request.select(), "*"),
                declared.failingOver(inferred.failingOver(rows.query())),
                request.where() == null ? "" : " WHERE " + enclose(request.where()));
    List<Column> selected = service.describe(query);
    List<String> names = UniqueNames.of(selected.stream().map(Column::name).toList());
    return new Planned(
        "FROM %s AS selected(%s)".formatted(enclose(query), DuckDbSql.identifiers(names)),
        IntStream.range(0, names.size())
            .mapToObj(i -> selected.get(i).withName(names.get(i)))
            .toList(),
        request.select() == null && request.where() == null ? rows.count() : OptionalLong.empty(),
        Place.somewhereIn(name.description()),
        isText ? assumedHeaders(rows) : List.of(),
        List.of(
            "MotherDuck reads %s itself".formatted(Texts.count(files.size(), "file")),
            rows.decision()),
        notices);
  }

  /** The first line, unless an option says what it is. */
  private List<AssumedHeader> assumedHeaders(RemoteRows rows) {
    if (options.header() != null) {
      return List.of();
    }
    List<String> cells = rows.columns().stream().map(Column::name).toList();
    return List.of(
        new AssumedHeader(
            Place.somewhereIn("the first line of " + files.get(0).shown()),
            cells,
            IntStream.range(0, cells.size())
                .filter(i -> !rows.types().get(i).equals(DataType.VARCHAR))
                .filter(i -> !options.nullTexts().contains(cells.get(i)))
                .boxed()
                .toList()));
  }

  private boolean isText() {
    List<Boolean> kinds = files.stream().map(this::isText).distinct().toList();
    if (kinds.size() > 1) {
      throw RemoteFiles.inexact(name.description(), "it mixes Parquet and text files");
    }
    return kinds.get(0);
  }

  private boolean isText(RemoteFiles.File file) {
    String extension = UniqueNames.fold(file.name().substring(file.name().lastIndexOf('.') + 1));
    if (Set.of("gz", "gzip", "zst", "zstd", "bz2", "xz", "zip").contains(extension)) {
      throw RemoteFiles.inexact(
          file.shown(), "MotherDuck may take a damaged compressed file for a whole one");
    }
    return switch (UniqueNames.fold(Objects.requireNonNullElse(options.format(), extension))) {
      case "parquet", "pq" -> false;
      case "csv", "tsv", "tab", "psv", "txt" -> true;
      case "json", "jsonl", "ndjson" ->
          throw RemoteFiles.inexact(file.shown(), "MotherDuck's JSON reader rounds long numbers");
      default ->
          throw new LoadException(
              ErrorCode.INVALID_OPTION,
              "--remote reads only Parquet and delimited text, and %s is named as neither; give --format, end a folder's name with /, or leave out --remote"
                  .formatted(file.shown()));
    };
  }

  private void requireNoPartitions(List<Column> columns) {
    for (RemoteFiles.File file : files) {
      for (String partition : file.partitions()) {
        if (columns.stream().noneMatch(column -> column.name().equalsIgnoreCase(partition))) {
          throw RemoteFiles.inexact(
              file.shown(),
              "its column %s is only in the name of a folder".formatted(Texts.quote(partition)));
        }
      }
    }
  }
}
