package dev.waybill.mongodb;

import static java.util.Objects.requireNonNull;

import com.mongodb.MongoException;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.api.source.Source;
import dev.waybill.api.source.SourceRequest;
import dev.waybill.api.source.SourceTable;
import dev.waybill.api.source.TableSelection;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.bson.BsonDocument;

/** The collections of one database. */
record MongoSource(MongoServer server, List<SourceTable> tables, List<TableName> unreadViews)
    implements Source {

  static Source open(SourceRequest request, LoadContext context) {
    TableSelection selection = request.selection();
    if (selection.splitBy() != null && !selection.splitBy().equals(Filters.ID)) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "MongoDB is read in parallel by _id alone; leave --split-by out");
    }
    BsonDocument filter = Filters.parse(selection.query());
    Location location = request.location();
    MongoServer server = new MongoServer(location, context.cancellation());
    try {
      return server.calls().await(() -> open(server, filter, request, context));
    } catch (RuntimeException e) {
      server.close();
      throw e instanceof MongoException refused ? server.failure(location.toString(), refused) : e;
    }
  }

  private static Source open(
      MongoServer server, BsonDocument filter, SourceRequest request, LoadContext context) {
    String database = server.database().getName();
    Map<TableName, CollectionInfo> all = new LinkedHashMap<>();
    CollectionInfo.in(server.database())
        .forEach(listed -> all.put(new TableName(null, listed.name()), listed));
    List<String> patterns = new ArrayList<>(request.selection().patterns());
    Optional.ofNullable(server.namedCollection()).ifPresent(patterns::add);
    TableSelection selection =
        new TableSelection(
            quoted(patterns, database),
            quoted(request.selection().exclusions(), database),
            null,
            null);
    List<TableName> views =
        all.keySet().stream().filter(name -> requireNonNull(all.get(name)).isView()).toList();
    List<TableName> offered =
        all.keySet().stream().filter(name -> !patterns.isEmpty() || !views.contains(name)).toList();
    List<CollectionInfo> chosen =
        selection.choose(offered, null, request.location()).stream()
            .map(name -> requireNonNull(all.get(name)))
            .toList();
    if (request.selection().query() != null && patterns.isEmpty() && chosen.size() > 1) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "--query filters a collection, and the database has %s; choose with --from-table"
              .formatted(Texts.count(chosen.size(), "collection")));
    }
    String noSnapshot =
        chosen.stream()
            .filter(listed -> listed.noSnapshot() == null)
            .findFirst()
            .map(listed -> server.pin(listed.name()))
            .orElse(null);
    List<SourceTable> tables = new ArrayList<>();
    for (CollectionInfo listed : chosen) {
      String reason = listed.noSnapshot() == null ? noSnapshot : listed.noSnapshot();
      if (reason != null && server.needsSnapshot()) {
        throw new LoadException(
            ErrorCode.INVALID_OPTION,
            "%s cannot be read from a snapshot: %s; take readConcernLevel=snapshot out of the URL"
                .formatted(listed.description(), reason));
      }
      tables.add(
          new CollectionTable(server, listed, filter, reason, request, context).upToPresent());
    }
    return new MongoSource(server, tables, views);
  }

  /** A collection has no schema, and its name may hold dots. Its database may stand before it. */
  private static List<String> quoted(List<String> patterns, String database) {
    return patterns.stream()
        .map(
            pattern ->
                pattern.startsWith(database + ".")
                    ? pattern.substring(database.length() + 1)
                    : pattern)
        .map(
            pattern ->
                pattern.startsWith("\"") || !pattern.contains(".")
                    ? pattern
                    : '"' + pattern.replace("\"", "\"\"") + '"')
        .toList();
  }

  @Override
  public void close() {
    server.close();
  }
}
