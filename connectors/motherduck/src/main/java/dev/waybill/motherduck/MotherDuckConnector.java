package dev.waybill.motherduck;

import dev.waybill.api.Ability;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.connector.Abilities;
import dev.waybill.api.connector.Connector;
import dev.waybill.api.connector.Publishing;
import dev.waybill.api.connector.TargetRequest;
import dev.waybill.api.source.Source;
import dev.waybill.api.source.SourceRequest;
import dev.waybill.api.storage.ObjectStore;
import dev.waybill.api.target.Publication;
import dev.waybill.api.target.Target;
import dev.waybill.kit.sql.SqlTarget;
import dev.waybill.motherduck.remote.RemoteFiles;
import dev.waybill.motherduck.service.Dialer;
import dev.waybill.motherduck.service.EndpointRoute;
import dev.waybill.motherduck.service.NativeRoute;
import dev.waybill.motherduck.service.ServiceAddress;
import dev.waybill.motherduck.service.ServiceDatabase;
import dev.waybill.motherduck.service.ServiceDrivers;
import dev.waybill.motherduck.service.ServiceRoute;
import java.util.Map;
import java.util.Set;

/** Opens {@code md:DATABASE} and {@code md+pg://HOST/DATABASE}. */
public final class MotherDuckConnector implements Connector {
  private final Dialer dialer;
  private final Map<String, String> environment;

  public MotherDuckConnector() {
    this(
        (url, settings) -> ServiceDrivers.connect(url, settings, System.getenv()), System.getenv());
  }

  MotherDuckConnector(Dialer dialer, Map<String, String> environment) {
    this.dialer = dialer;
    this.environment = environment;
  }

  @Override
  public boolean serves(Location location) {
    return Set.of("md", "motherduck", ServiceAddress.ENDPOINT_SCHEME).contains(location.scheme());
  }

  @Override
  public Abilities abilities(Location location) {
    return SqlTarget.abilities("MotherDuck")
        .with(
            Ability.READ,
            Ability.TABLES,
            Ability.REREAD,
            Ability.VIEWS,
            Ability.PUBLISH,
            Ability.REMOTE);
  }

  @Override
  public Target openTarget(TargetRequest request, LoadContext context) {
    ServiceAddress address = ServiceAddress.parse(request.location(), environment);
    boolean sendsCredentials = request.sendsCredentials();
    if (sendsCredentials && address.host() != null) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "--send-credentials does not work through the Postgres endpoint, which cannot create secrets; use it once with --to md:DATABASE");
    }
    Publishing publishing = request.publishing();
    boolean viaStore = publishing != null && ObjectStore.serves(publishing.via());
    if (sendsCredentials && request.remoteSources().isEmpty() && !viaStore) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "--send-credentials is for a store that MotherDuck reads; add --remote or --via, or leave it out");
    }
    if (publishing != null && publishing.kind() == Publication.Kind.VIEW && !viaStore) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "a view in MotherDuck cannot read a folder of this machine; name a store with --via, or use --publish tables");
    }
    RemoteFiles.requireReachable(request.remoteSources());
    return new MotherDuckTarget(
        open(address, context),
        sendsCredentials && request.writable(),
        table -> openSource(SourceRequest.of(request.location(), table), context),
        context);
  }

  @Override
  public Source openSource(SourceRequest request, LoadContext context) {
    return new MotherDuckSource(
        open(ServiceAddress.parse(request.location(), environment), context), request.selection());
  }

  private ServiceDatabase open(ServiceAddress address, LoadContext context) {
    ServiceRoute route = address.host() == null ? new NativeRoute() : new EndpointRoute();
    return new ServiceDatabase(address, route, dialer, context);
  }
}
