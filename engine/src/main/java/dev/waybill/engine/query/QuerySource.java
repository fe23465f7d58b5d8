package dev.waybill.engine.query;

import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.Scan;
import dev.waybill.api.source.Source;
import dev.waybill.api.source.SourceName;
import dev.waybill.api.source.SourceTable;
import dev.waybill.engine.Session;
import dev.waybill.engine.duckdb.DuckDb;
import dev.waybill.engine.files.FileSource;
import dev.waybill.engine.format.FileOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The result of a user's DuckDB query, as one table. The files that it names are read exactly. */
public final class QuerySource implements Source, SourceTable {
  private final @Nullable String catalog;
  private final Session session;
  private final QueryText text;
  private final List<ReadCall> calls = new ArrayList<>();
  private final List<SourceTable> files = new ArrayList<>();

  /**
   * @param catalog an attached database whose tables the query may name
   * @param options for the files that the query reads, unless its calls say otherwise
   */
  public QuerySource(String sql, @Nullable String catalog, FileOptions options, Session session) {
    this.catalog = catalog;
    this.session = session;
    try (DuckDb connection = session.duckDb().duplicate()) {
      QueryScan.use(catalog, connection);
      text = new QueryText(sql, connection);
      text.references()
          .forEach(reference -> calls.add(new ReadCall(reference, options, connection)));
    }
    FileSource.Opener opener = new FileSource.Opener(session);
    for (ReadCall call : calls) {
      files.add(
          opener.table(
              call.locations.stream().map(file -> file.from(session.queryFolder())).toList(),
              call.options(),
              call.pathChoice(),
              call.ignoresErrors));
    }
  }

  @Override
  public List<SourceTable> tables() {
    return List.of(this);
  }

  @Override
  public SourceName name() {
    return SourceName.of(null, "the query");
  }

  @Override
  public Scan plan(ReadRequest request) {
    // A PIVOT reads the files while it is planned, when it is too early to be misled.
    ReadRequest outer =
        text.pivots()
            ? new ReadRequest(null, null, Map.of(), Map.of(), ReadRequest.Evidence.EVERYTHING)
            : request;
    try (DuckDb connection = session.duckDb().duplicate()) {
      QueryScan.use(catalog, connection);
      List<FileRead> reads =
          IntStream.range(0, calls.size()).mapToObj(i -> read(i, outer, connection)).toList();
      return new QueryScan(text, reads, catalog, connection);
    }
  }

  private FileRead read(int index, ReadRequest outer, DuckDb connection) {
    ReadCall call = calls.get(index);
    boolean plain = text.isPlainRead();
    // A select list even so, since the query may well leave columns out.
    String select = "*";
    String where = null;
    // DuckDB itself skips what it does not need of local files.
    if (call.locations.stream().anyMatch(location -> !location.scheme().isEmpty())) {
      select =
          plain ? Objects.requireNonNullElse(outer.select(), "*") : text.neededColumns(connection);
      if (!text.dependsOnEveryRow()) {
        where = plain ? outer.where() : text.conditionOn(text.references().get(index));
      }
    }
    return new FileRead(call, files.get(index), outer, text, select, where);
  }

  /** What the query staged goes with its connection. */
  @Override
  public void close() {}
}
