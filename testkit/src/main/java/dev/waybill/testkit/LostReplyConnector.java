package dev.waybill.testkit;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.connector.Abilities;
import dev.waybill.api.connector.Connector;
import dev.waybill.api.connector.TargetRequest;
import dev.waybill.api.source.Source;
import dev.waybill.api.source.SourceRequest;
import dev.waybill.api.target.HistoryEntry;
import dev.waybill.api.target.Target;
import dev.waybill.api.target.Transaction;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.Set;
import java.util.function.Function;

/**
 * Any target, behind a line that breaks during the commit: {@code lostreply://LOCATION} commits and
 * does not say so, and {@code lostrequest://LOCATION} never gets the commit.
 */
public final class LostReplyConnector implements Connector {
  @Override
  public boolean serves(Location location) {
    return Set.of("lostreply", "lostrequest").contains(location.scheme());
  }

  @Override
  public Abilities abilities(Location location) {
    return connector(location).abilities(behind(location));
  }

  private static Location behind(Location location) {
    return Location.of(location.afterScheme().substring("//".length()));
  }

  private static Connector connector(Location location) {
    return requireNonNull(Connector.find(behind(location)));
  }

  @Override
  public Source openSource(SourceRequest request, LoadContext context) {
    throw new UnsupportedOperationException("only a target can lose a commit");
  }

  @Override
  public Target openTarget(TargetRequest request, LoadContext context) {
    Location location = request.location();
    Target target =
        connector(location)
            .openTarget(
                new TargetRequest(
                    behind(location),
                    request.mode(),
                    request.table(),
                    request.outputOptions(),
                    request.lake(),
                    request.publishing(),
                    request.writable(),
                    request.remoteSources(),
                    request.sendsCredentials()),
                context);
    boolean commits = location.scheme().equals("lostreply");
    return overriding(Target.class, target, "begin", arguments -> losing(target.begin(), commits));
  }

  private static Transaction losing(Transaction transaction, boolean commits) {
    return overriding(
        Transaction.class,
        transaction,
        "commit",
        arguments -> {
          if (commits) {
            transaction.commit((HistoryEntry) arguments[0]);
          }
          throw new LoadException(ErrorCode.COMMIT_UNKNOWN, "the line broke during the commit");
        });
  }

  private static <T> T overriding(
      Class<T> type, T real, String name, Function<Object[], Object> instead) {
    InvocationHandler handler =
        (proxy, method, arguments) -> {
          try {
            return method.getName().equals(name)
                ? instead.apply(arguments)
                : method.invoke(real, arguments);
          } catch (InvocationTargetException e) {
            throw requireNonNull(e.getCause());
          }
        };
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
  }
}
