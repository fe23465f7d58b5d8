package dev.waybill.testkit.connector;

import dev.waybill.api.Ability;
import dev.waybill.api.LoadContext;
import dev.waybill.api.Location;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.BatchLayout;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.connector.Abilities;
import dev.waybill.api.connector.Connector;
import dev.waybill.api.source.BatchScan;
import dev.waybill.api.source.FileSet;
import dev.waybill.api.source.ReadAccount;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.Scan;
import dev.waybill.api.source.Source;
import dev.waybill.api.source.SourceName;
import dev.waybill.api.source.SourceRequest;
import dev.waybill.api.source.SourceTable;
import dev.waybill.api.source.Split;
import dev.waybill.files.query.QuerySource;
import dev.waybill.files.source.FileSource;
import dev.waybill.sql.ArrowExport;
import dev.waybill.sql.BatchShape;
import dev.waybill.sql.CauseWithheldException;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.SqlScan;
import dev.waybill.sql.scan.ForwardingScan;
import dev.waybill.sql.scan.ImportedScan;
import dev.waybill.testkit.Route;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Gives files as SQL, and a query as batches: the other {@link Route} than their own. */
public final class RouteConnector implements Connector {
  @Override
  public boolean serves(Location location) {
    return Set.of("sql", "batches").contains(location.scheme());
  }

  @Override
  public Abilities abilities(Location location) {
    return Abilities.of(
        "Route",
        Ability.READ,
        Ability.REREAD,
        location.scheme().equals("sql") ? Ability.FILES : Ability.TABLES);
  }

  @Override
  public Source openSource(SourceRequest request, LoadContext context) {
    String query = request.selection().query();
    return query == null
        ? rerouted(
            FileSource.open(
                List.of(Location.of(request.location().afterScheme())),
                request.fileOptions(),
                request.tablePerFile(),
                context),
            table -> new FilesAsSql((FileSet) table))
        : rerouted(
            new QuerySource(query, null, request.fileOptions(), context),
            table -> new QueryAsBatches(table, context));
  }

  private static Source rerouted(Source source, UnaryOperator<SourceTable> route) {
    List<SourceTable> tables = source.tables().stream().map(route).toList();
    return new Source() {
      @Override
      public List<SourceTable> tables() {
        return tables;
      }

      @Override
      public boolean mayBeEmptyByAccident() {
        return source.mayBeEmptyByAccident();
      }

      @Override
      public void close() {
        source.close();
      }
    };
  }

  private record FilesAsSql(FileSet files) implements FileSet {
    @Override
    public SourceName name() {
      return files.name();
    }

    @Override
    public Map<String, String> versions() {
      return files.versions();
    }

    @Override
    public String digest(String file) {
      return files.digest(file);
    }

    @Override
    public String nameOf(String file) {
      return files.nameOf(file);
    }

    @Override
    public List<String> filenamesOf(String file) {
      return files.filenamesOf(file);
    }

    @Override
    public SourceTable only(Set<String> names) {
      return new FilesAsSql((FileSet) files.only(names));
    }

    @Override
    public Scan plan(ReadRequest request) {
      return ImportedScan.of(files.plan(request));
    }
  }

  private record QueryAsBatches(SourceTable query, LoadContext context) implements SourceTable {
    @Override
    public SourceName name() {
      return query.name();
    }

    @Override
    public Scan plan(ReadRequest request) {
      Scan scan = query.plan(request);
      return scan.columns().stream().allMatch(column -> BatchLayout.carries(column.type()))
          ? new Exported(ImportedScan.of(scan), context)
          : scan;
    }
  }

  private static final class Exported extends ForwardingScan<SqlScan> implements BatchScan {
    private final LoadContext context;

    Exported(SqlScan rows, LoadContext context) {
      super(rows);
      this.context = context;
    }

    @Override
    public List<Split> splits() {
      return List.of(new Split(0, "", 0));
    }

    @Override
    public BatchReader read(Split split, ReadAccount account) {
      DuckDb duckDb = context.own(DuckDb.of(context).duplicate());
      // Or DuckDB would meet a late failure before it has handed out the first batch.
      duckDb.execute("SET streaming_buffer_size = '16KB'");
      String query = inner.open(duckDb, account, context.own(new Closer()));
      BatchReader batches =
          withCause(
              () -> new ArrowExport(duckDb, query, BatchShape.of(inner, context), inner.rowBytes()),
              query);
      return new BatchReader() {
        @Override
        public @Nullable Batch next() {
          return withCause(() -> Optional.ofNullable(batches.next()), query).orElse(null);
        }

        @Override
        public void close() {
          batches.close();
        }
      };
    }

    private <T> T withCause(Supplier<T> step, String query) {
      try {
        return step.get();
      } catch (CauseWithheldException e) {
        try (DuckDb again = DuckDb.of(context).duplicate()) {
          again.execute("CREATE TEMP TABLE again AS " + query);
        }
        throw e;
      }
    }
  }
}
