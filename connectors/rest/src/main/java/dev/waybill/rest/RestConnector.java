package dev.waybill.rest;

import dev.waybill.api.Ability;
import dev.waybill.api.LoadContext;
import dev.waybill.api.Location;
import dev.waybill.api.connector.Abilities;
import dev.waybill.api.connector.Connector;
import dev.waybill.api.source.Source;
import dev.waybill.api.source.SourceRequest;

/** Opens {@code rest:URL}. */
public final class RestConnector implements Connector {
  @Override
  public boolean serves(Location location) {
    return location.scheme().equals("rest");
  }

  @Override
  public Abilities abilities(Location location) {
    return Abilities.of("REST", Ability.READ, Ability.PAGING)
        .without(
            Ability.REREAD, "need not give the same pages twice; load what is new with --cursor");
  }

  @Override
  public Source openSource(SourceRequest request, LoadContext context) {
    return new RestSource(request, context);
  }
}
