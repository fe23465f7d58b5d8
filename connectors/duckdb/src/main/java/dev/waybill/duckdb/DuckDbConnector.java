package dev.waybill.duckdb;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.Ability;
import dev.waybill.api.LoadContext;
import dev.waybill.api.Location;
import dev.waybill.api.connector.Abilities;
import dev.waybill.api.connector.Connector;
import dev.waybill.api.connector.TargetRequest;
import dev.waybill.api.source.Source;
import dev.waybill.api.source.SourceRequest;
import dev.waybill.api.target.Target;
import dev.waybill.files.query.QuerySource;
import dev.waybill.kit.sql.SqlTarget;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbFile;
import java.nio.file.Path;

/** Opens {@code duckdb:PATH}, and files whose names end in {@code .duckdb} or {@code .ddb}. */
public final class DuckDbConnector implements Connector {
  @Override
  public boolean serves(Location location) {
    return DuckDbFile.pathOf(location) != null;
  }

  @Override
  public Abilities abilities(Location location) {
    return SqlTarget.abilities("DuckDB")
        .with(
            Ability.READ,
            Ability.TABLES,
            Ability.REREAD,
            Ability.VIEWS,
            Ability.PUBLISH,
            Ability.SCHEMA,
            Ability.MIGRATE);
  }

  @Override
  public Source openSource(SourceRequest request, LoadContext context) {
    Path file = requireNonNull(DuckDbFile.pathOf(request.location()));
    String query = request.selection().query();
    DuckDb duckDb = DuckDb.of(context);
    return query == null
        ? new DuckDbSource(file, request.selection(), duckDb)
        : new QuerySource(
            query, DuckDbFile.attachForReading(file, duckDb), request.fileOptions(), context);
  }

  @Override
  public Target openTarget(TargetRequest request, LoadContext context) {
    return new DuckDbTarget(
        requireNonNull(DuckDbFile.pathOf(request.location())), request.writable(), context);
  }
}
