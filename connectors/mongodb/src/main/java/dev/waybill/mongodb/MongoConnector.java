package dev.waybill.mongodb;

import dev.waybill.api.Ability;
import dev.waybill.api.LoadContext;
import dev.waybill.api.Location;
import dev.waybill.api.connector.Abilities;
import dev.waybill.api.connector.Connector;
import dev.waybill.api.source.Source;
import dev.waybill.api.source.SourceRequest;

/** Opens {@code mongodb://} and {@code mongodb+srv://}. */
public final class MongoConnector implements Connector {
  @Override
  public boolean serves(Location location) {
    return location.scheme().equals("mongodb") || location.scheme().equals("mongodb+srv");
  }

  @Override
  public Abilities abilities(Location location) {
    return Abilities.of(
        "MongoDB",
        Ability.READ,
        Ability.TABLES,
        Ability.FILTER_QUERY,
        Ability.REREAD,
        Ability.WHOLE_RECORDS);
  }

  @Override
  public Source openSource(SourceRequest request, LoadContext context) {
    return MongoSource.open(request, context);
  }
}
