package dev.waybill.iceberg.target;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.TableName;
import dev.waybill.api.retry.Attempts;
import dev.waybill.api.retry.RetryPolicy;
import dev.waybill.api.source.TableSelection;
import dev.waybill.iceberg.catalog.IcebergAddress;
import dev.waybill.iceberg.catalog.IcebergFailures;
import dev.waybill.iceberg.catalog.RestCatalog;
import dev.waybill.kit.file.upkeep.Upkeep;
import dev.waybill.kit.file.upkeep.UpkeepReport;
import dev.waybill.kit.file.upkeep.UpkeepRequest;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.ValidationException;

/** The upkeep of a REST catalog's tables, one after the other. */
public final class IcebergUpkeep implements Upkeep {
  @Override
  public boolean serves(Location location) {
    return location.scheme().equals("iceberg");
  }

  @Override
  public UpkeepReport run(UpkeepRequest request) {
    IcebergAddress address = new IcebergAddress(request.location(), System.getenv());
    address.requireCatalog();
    Set<UpkeepRequest.Step> steps = request.steps();
    if (steps.equals(Set.of(UpkeepRequest.Step.CLEANUP))) {
      return UpkeepReport.notice(
          "in Iceberg, expire deletes the files that no snapshot needs; for those that a killed writer left, use an engine's remove_orphan_files");
    }
    IcebergFailures failures = new IcebergFailures(address, ErrorCode.TARGET_FAILED);
    TableSelection selection =
        new TableSelection(request.options().tables(), List.of(), null, null);
    List<TableName> names =
        request.inScope(
            context -> {
              try (RestCatalog catalog = new RestCatalog(address, failures, context)) {
                return failures.during(
                    "list the tables", () -> catalog.choose(selection, all -> {}));
              }
            });
    UpkeepReport report = UpkeepReport.NOTHING;
    for (TableName name : names) {
      TableUpkeep table = new TableUpkeep(name, request, address, failures);
      if (steps.contains(UpkeepRequest.Step.COMPACT)) {
        report =
            report.plus(
                table.repeat("compact", new TableCompaction(name, request, failures)::commitSome));
      }
      if (steps.contains(UpkeepRequest.Step.EXPIRE)) {
        report =
            report.plus(
                table.repeat("expire the snapshots of", new TableExpiry(name, request)::commit));
      }
    }
    return report;
  }

  /** What one commit did. */
  record Progress(UpkeepReport report, boolean isDone) {}

  private record TableUpkeep(
      TableName name, UpkeepRequest request, IcebergAddress address, IcebergFailures failures) {
    /**
     * Takes a step on the table as it then is, until it is done. One that loses a race is taken
     * again.
     */
    UpkeepReport repeat(String action, BiFunction<BaseTable, LoadContext, Progress> step) {
      Attempts attempts = RetryPolicy.CONFLICT.begin(request.cancellation());
      UpkeepReport report = UpkeepReport.NOTHING;
      while (true) {
        try {
          Progress progress = request.inScope(context -> take(step, context));
          report = report.plus(progress.report());
          if (progress.isDone()) {
            return report;
          }
        } catch (CommitFailedException | ValidationException e) {
          if (!attempts.again()) {
            throw new LoadException(
                ErrorCode.CONFLICT,
                "cannot %s table %s (%s); try again when fewer write to it"
                    .formatted(action, name, failures.reason(e)));
          }
        } catch (RuntimeException e) {
          LoadException failure = failures.explain(action + " table " + name, e);
          if (failure.code() != ErrorCode.UNSUPPORTED_TYPE
              && failure.code() != ErrorCode.UNSUPPORTED_LOCATION) {
            throw failure;
          }
          return report.plus(
              UpkeepReport.notice(
                  "table %s is left as it is: %s".formatted(name, failure.getMessage())));
        }
      }
    }

    private Progress take(BiFunction<BaseTable, LoadContext, Progress> step, LoadContext context) {
      try (RestCatalog catalog = new RestCatalog(address, failures, context)) {
        BaseTable table = catalog.load(name);
        return table == null || table.currentSnapshot() == null
            ? new Progress(UpkeepReport.NOTHING, true)
            : step.apply(table, context);
      }
    }
  }
}
