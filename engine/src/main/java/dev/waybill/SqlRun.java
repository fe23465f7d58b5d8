package dev.waybill;

import dev.waybill.api.Ability;
import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.run.LoadScope;
import dev.waybill.api.target.Target;
import dev.waybill.api.target.Transaction;
import dev.waybill.engine.request.Connectors;
import dev.waybill.engine.request.LoadRequest;
import dev.waybill.engine.request.OpenTarget;
import dev.waybill.engine.request.RunFailures;
import dev.waybill.sql.analysis.SqlText;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Runs a user's statements in one transaction of a request's target. */
final class SqlRun {
  private SqlRun() {}

  static void requireRunnable(
      LoadRequest request, List<String> statements, Cancellation cancellation) {
    withTarget(request, statements, false, cancellation, target -> {});
  }

  static void run(LoadRequest request, List<String> statements, Cancellation cancellation) {
    withTarget(
        request,
        statements,
        true,
        cancellation,
        target -> {
          try (Transaction transaction = target.begin()) {
            for (int i = 0; i < statements.size(); i++) {
              try {
                transaction.execute(statements.get(i));
              } catch (LoadException e) {
                cancellation.throwIfCancelled();
                throw new LoadException(
                    e.code(), "statement %s: %s".formatted(i + 1, e.getMessage()), e);
              }
            }
            cancellation.throwIfCancelled();
            transaction.commit(null);
          }
        });
  }

  private static void withTarget(
      LoadRequest request,
      List<String> statements,
      boolean writable,
      Cancellation cancellation,
      Consumer<Target> work) {
    RunFailures.reported(
        request,
        () -> {
          try (LoadScope scope = new LoadScope(request.resources(), false, cancellation);
              OpenTarget open = Connectors.openTarget(request, writable, scope.context())) {
            Target target = open.target();
            if (!open.abilities().has(Ability.SQL_STEPS)) {
              throw new LoadException(
                  ErrorCode.INVALID_OPTION,
                  "%s runs no SQL; fill its tables by a load with a query"
                      .formatted(request.target()));
            }
            if (!target.hasTransactionalDdl() && statements.size() > 1) {
              statements.forEach(statement -> refuseDdl(statement, request));
            }
            work.accept(target);
            return true;
          }
        });
  }

  private static void refuseDdl(String statement, LoadRequest request) {
    String first = SqlText.firstWord(statement);
    if (Stream.of(
            "CREATE",
            "ALTER",
            "DROP",
            "TRUNCATE",
            "RENAME",
            "GRANT",
            "REVOKE",
            "COMMENT",
            "ANALYZE",
            "OPTIMIZE")
        .anyMatch(first::equalsIgnoreCase)) {
      throw new LoadException(
          ErrorCode.INVALID_SQL,
          "%s commits at each %s, so these statements would not be one transaction; give that one a step of its own"
              .formatted(request.target(), first));
    }
  }
}
