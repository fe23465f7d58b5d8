package dev.waybill;

import dev.waybill.api.Cancellation;
import dev.waybill.api.LoadContext;
import dev.waybill.api.TableName;
import dev.waybill.api.run.LoadScope;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.Scan;
import dev.waybill.api.source.Source;
import dev.waybill.engine.request.Connectors;
import dev.waybill.engine.request.LoadRequest;
import dev.waybill.engine.request.RunFailures;
import java.util.List;
import java.util.function.Function;

/** Looks into a request's source, which is a database, and loads nothing. */
final class CatalogRun {
  private CatalogRun() {}

  static List<TableName> tables(LoadRequest request, Cancellation cancellation) {
    return run(
        request,
        cancellation,
        context -> Connectors.database(request).tableNames(request.ofSource(false), context));
  }

  static SourceCatalog.Table describe(LoadRequest request, Cancellation cancellation) {
    return run(
        request,
        cancellation,
        context -> {
          try (Source source =
              Connectors.database(request).openSource(request.ofSource(false), context)) {
            Scan scan = source.tables().get(0).plan(ReadRequest.DEFAULT);
            return new SourceCatalog.Table(scan.columns(), scan.primaryKey());
          }
        });
  }

  private static <T> T run(
      LoadRequest request, Cancellation cancellation, Function<LoadContext, T> work) {
    return RunFailures.reported(
        request,
        () -> {
          try (LoadScope scope = new LoadScope(request.resources(), false, cancellation)) {
            return work.apply(scope.context());
          }
        });
  }
}
