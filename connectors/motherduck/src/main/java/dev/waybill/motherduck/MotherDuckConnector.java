package dev.waybill.motherduck;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.source.Source;
import dev.waybill.api.source.TableSelection;
import dev.waybill.api.storage.ObjectStore;
import dev.waybill.api.target.Publication;
import dev.waybill.api.target.Target;
import dev.waybill.engine.LoadRequest;
import dev.waybill.engine.Publishing;
import dev.waybill.engine.Session;
import dev.waybill.engine.SessionConnector;
import java.util.Map;
import java.util.Set;

/** Opens {@code md:DATABASE} and {@code md+pg://HOST/DATABASE}. */
public final class MotherDuckConnector implements SessionConnector {
  private final Dialer dialer;
  private final Map<String, String> environment;

  public MotherDuckConnector() {
    this((url, settings) -> Drivers.connect(url, settings, System.getenv()), System.getenv());
  }

  MotherDuckConnector(Dialer dialer, Map<String, String> environment) {
    this.dialer = dialer;
    this.environment = environment;
  }

  @Override
  public boolean serves(Location location) {
    return Set.of("md", "motherduck", Address.ENDPOINT_SCHEME).contains(location.scheme());
  }

  @Override
  public Target openTarget(LoadRequest request, boolean writable, Session session) {
    Address address = Address.parse(request.target(), environment);
    boolean sendsCredentials = request.has(LoadRequest.Flag.SEND_CREDENTIALS);
    if (sendsCredentials && address.host() != null) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "--send-credentials does not work through the Postgres endpoint, which cannot create secrets; use it once with --to md:DATABASE");
    }
    Publishing publishing = request.publishing();
    boolean viaStore = publishing != null && ObjectStore.serves(publishing.via());
    if (request.has(LoadRequest.Flag.REMOTE)) {
      RemoteFiles.requirePossible(request);
    } else if (sendsCredentials && !viaStore) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "--send-credentials is for a store that MotherDuck reads; add --remote or --via, or leave it out");
    }
    if (publishing != null && publishing.kind() == Publication.Kind.VIEW && !viaStore) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "a view in MotherDuck cannot read a folder of this machine; name a store with --via, or use --publish tables");
    }
    return new MotherDuckTarget(open(address, session), sendsCredentials && writable, session);
  }

  @Override
  public Source openSource(Location location, TableSelection selection, Session session) {
    return new MotherDuckSource(open(Address.parse(location, environment), session), selection);
  }

  private Database open(Address address, Session session) {
    Route route = address.host() == null ? new NativeRoute() : new EndpointRoute();
    return new Database(address, route, dialer, session);
  }
}
