package dev.waybill.testkit.connector;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.LoadContext;
import dev.waybill.api.Location;
import dev.waybill.api.connector.Abilities;
import dev.waybill.api.connector.Connector;
import dev.waybill.api.connector.TargetRequest;
import dev.waybill.api.source.Source;
import dev.waybill.api.source.SourceRequest;
import dev.waybill.api.target.SplitWriter;
import dev.waybill.api.target.Stage;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.Target;
import dev.waybill.api.target.Transaction;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * A connector of {@code SCHEME://LOCATION}: the target at that location, with something changed.
 */
abstract class WrappingConnector implements Connector {
  /** The real target, changed as the scheme asks. */
  abstract Target wrap(Target target, String scheme, LoadContext context);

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
    throw new UnsupportedOperationException("only a target can be wrapped");
  }

  @Override
  public Target openTarget(TargetRequest request, LoadContext context) {
    Location location = request.location();
    Target target =
        connector(location)
            .openTarget(
                new TargetRequest(
                    behind(location),
                    request.stream(),
                    request.mode(),
                    request.table(),
                    request.outputOptions(),
                    request.lake(),
                    request.publishing(),
                    request.writable(),
                    request.remoteSources(),
                    request.sendsCredentials()),
                context);
    return wrap(target, location.scheme(), context);
  }

  /** The real object, but for one of its methods. */
  static <T> T overriding(Class<T> type, T real, String name, Function<Object[], Object> instead) {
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

  /** The real target, whose stages' writers are replaced. */
  static Target withWriters(
      Target target, BiFunction<SplitWriter, TablePlan, SplitWriter> replacement) {
    return overriding(
        Target.class, target, "begin", arguments -> withWriters(target.begin(), replacement));
  }

  private static Transaction withWriters(
      Transaction transaction, BiFunction<SplitWriter, TablePlan, SplitWriter> replacement) {
    return overriding(
        Transaction.class,
        transaction,
        "stage",
        arguments -> {
          TablePlan plan = (TablePlan) arguments[0];
          Stage stage = transaction.stage(plan);
          return overriding(
              Stage.class,
              stage,
              "open",
              split -> replacement.apply(stage.open((Integer) split[0]), plan));
        });
  }
}
