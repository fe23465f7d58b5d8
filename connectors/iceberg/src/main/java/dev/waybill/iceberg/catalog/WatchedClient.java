package dev.waybill.iceberg.catalog;

import dev.waybill.api.Cancellation;
import dev.waybill.api.net.Peer;
import dev.waybill.api.net.StalledException;
import dev.waybill.api.storage.StoreException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Set;
import org.apache.iceberg.exceptions.RESTException;
import org.apache.iceberg.rest.RESTClient;
import org.jspecify.annotations.Nullable;

/** Makes each request of Iceberg's client through a {@link Peer}, which can give it up. */
final class WatchedClient implements InvocationHandler {
  /** Each has many overloads. */
  private static final Set<String> REQUESTS = Set.of("head", "get", "post", "postForm", "delete");

  private final RESTClient client;
  private final Peer peer;
  private final Cancellation cancellation;

  private WatchedClient(RESTClient client, Peer peer, Cancellation cancellation) {
    this.cancellation = cancellation;
    this.client = client;
    this.peer = peer;
  }

  static RESTClient of(RESTClient client, Peer peer, Cancellation cancellation) {
    return (RESTClient)
        Proxy.newProxyInstance(
            RESTClient.class.getClassLoader(),
            new Class<?>[] {RESTClient.class},
            new WatchedClient(client, peer, cancellation));
  }

  @Override
  public @Nullable Object invoke(Object self, Method method, Object[] arguments) throws Throwable {
    try {
      Object result =
          REQUESTS.contains(method.getName())
              ? peer.call(
                  peer.newWait(),
                  "no answer to a request yet",
                  () -> false,
                  () -> method.invoke(client, arguments))
              : method.invoke(client, arguments);
      return result instanceof RESTClient derived ? of(derived, peer, cancellation) : result;
    } catch (StalledException e) {
      // A commit is a POST, of which nobody can say that it loaded nothing.
      if (!method.getName().equals("post")) {
        cancellation.throwIfCancelled();
      }
      throw new RESTException(e, "The request was given up");
    } catch (InvocationTargetException e) {
      if (StoreException.ofNetwork(e).isSilence()) {
        peer.takeForDead();
      }
      throw e.getCause();
    }
  }
}
