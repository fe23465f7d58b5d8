package dev.waybill.ducklake.read;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.LoadException;
import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.options.FileOptions;
import dev.waybill.api.source.ReadAccount;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.Scan;
import dev.waybill.api.source.SourceName;
import dev.waybill.api.source.SourceTable;
import dev.waybill.api.source.View;
import dev.waybill.api.type.Column;
import dev.waybill.ducklake.metadata.FileEntry;
import dev.waybill.ducklake.metadata.LakeMetadata;
import dev.waybill.files.query.QuerySource;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.SqlScan;
import dev.waybill.sql.analysis.ColumnAliases;
import dev.waybill.sql.scan.ForwardingSqlScan;
import dev.waybill.sql.scan.ImportedScan;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A query over a lake, whose tables it finds as views in a database of the embedded DuckDB. */
final class LakeQuery implements SourceTable {
  private final String sql;
  private final LakeMetadata.@Nullable StoredView view;
  private final SnapshotViews present;
  private final List<LakeDatabase> databases;
  private final LakeSource source;
  private final FileOptions options;
  private final List<String> decisions = new ArrayList<>();
  private @Nullable QuerySource query;

  /**
   * @param view the view that the query reads whole, if it stands for one
   * @param others what it reads of other snapshots
   */
  LakeQuery(
      String sql,
      LakeMetadata.@Nullable StoredView view,
      SnapshotViews present,
      List<LakeDatabase> others,
      LakeSource source,
      FileOptions options) {
    this.sql = sql;
    this.view = view;
    this.present = present;
    this.source = source;
    this.options = options;
    databases = Stream.concat(others.stream(), Stream.of(present)).toList();
  }

  @Override
  public SourceName name() {
    return view == null
        ? SourceName.of(null, "the query")
        : SourceName.ofTable(null, view.name(), LakeMetadata.DEFAULT_SCHEMA);
  }

  int viewsNeeded() {
    return present.mentions().views().size();
  }

  View asView() {
    LakeMetadata.StoredView stored = requireNonNull(view);
    return new View(
        name(),
        stored.sql().replace(SnapshotViews.OWN_CATALOG, ""),
        plan(ReadRequest.DEFAULT).columns(),
        stored.comment());
  }

  @Override
  public Scan plan(ReadRequest request) {
    try {
      if (query == null) {
        query = new QuerySource(sql, mount(), options, source.context());
      }
      return new Planned(ImportedScan.of(query.plan(request)));
    } catch (LoadException e) {
      throw present.explain(e);
    }
  }

  /** Makes the databases, and returns the name of the one that the query runs in. */
  private String mount() {
    Closer closer = source.context().own(new Closer());
    try (DuckDb duckDb = DuckDb.of(source.context()).duplicate()) {
      DuckDb reader = closer.add(duckDb.duplicate());
      for (LakeDatabase database : databases) {
        duckDb.execute("ATTACH ':memory:' AS %1$s; USE %1$s".formatted(database.name()));
        decisions.addAll(database.mount(duckDb, reader, closer));
      }
    }
    return present.name();
  }

  private final class Planned extends ForwardingSqlScan {
    private final ColumnAliases aliases = ColumnAliases.in(sql, DuckDb.of(source.context()));

    Planned(SqlScan scan) {
      super(scan);
    }

    @Override
    public List<Column> columns() {
      return ColumnComments.withComments(inner.columns(), aliases, present.mentions().tables());
    }

    @Override
    public List<String> decisions() {
      return Stream.concat(decisions.stream(), inner.decisions().stream()).toList();
    }

    @Override
    public List<String> fileNames() {
      return Stream.concat(
              inner.fileNames().stream(),
              databases.stream()
                  .flatMap(database -> database.tables().stream())
                  .flatMap(table -> table.files().stream())
                  .map(FileEntry::path))
          .toList();
    }

    @Override
    public String open(DuckDb connection, ReadAccount account, Closer closer) {
      return inner.open(connection, account, closer);
    }
  }
}
