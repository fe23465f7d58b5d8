package dev.waybill.motherduck;

import dev.waybill.api.LoadContext;
import dev.waybill.api.Location;
import dev.waybill.api.connector.Abilities;
import dev.waybill.api.connector.Connector;
import dev.waybill.api.connector.TargetRequest;
import dev.waybill.api.source.Source;
import dev.waybill.api.source.SourceRequest;
import dev.waybill.api.target.Target;
import java.util.Map;

/** The real connector, under schemes of its own that can only ever reach the {@link StandIn}. */
public final class StandInConnector implements Connector {
  static final String TOKEN = "eyJh.stand-in.t0ken";

  private final MotherDuckConnector real =
      new MotherDuckConnector(
          (url, settings) -> StandIn.current().connect(url, settings),
          Map.of("motherduck_token", TOKEN));

  @Override
  public boolean serves(Location location) {
    return location.scheme().startsWith("standin");
  }

  @Override
  public Abilities abilities(Location location) {
    return real.abilities(location);
  }

  @Override
  public Target openTarget(TargetRequest request, LoadContext context) {
    return real.openTarget(request, context);
  }

  @Override
  public Source openSource(SourceRequest request, LoadContext context) {
    return real.openSource(request, context);
  }
}
