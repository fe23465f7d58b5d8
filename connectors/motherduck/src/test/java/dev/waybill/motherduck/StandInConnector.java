package dev.waybill.motherduck;

import dev.waybill.api.Location;
import dev.waybill.api.source.Source;
import dev.waybill.api.source.TableSelection;
import dev.waybill.api.target.Target;
import dev.waybill.engine.LoadRequest;
import dev.waybill.engine.Session;
import dev.waybill.engine.SessionConnector;
import java.util.Map;

/** The real connector, under schemes of its own that can only ever reach the {@link StandIn}. */
public final class StandInConnector implements SessionConnector {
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
  public Target openTarget(LoadRequest request, boolean writable, Session session) {
    return real.openTarget(request, writable, session);
  }

  @Override
  public Source openSource(Location location, TableSelection selection, Session session) {
    return real.openSource(location, selection, session);
  }
}
