package dev.waybill.engine.request;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.Ability;
import dev.waybill.api.Absent;
import dev.waybill.api.Deletes;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.Nearest;
import dev.waybill.api.TableName;
import dev.waybill.api.connector.Abilities;
import dev.waybill.api.connector.Connector;
import dev.waybill.api.connector.Publishing;
import dev.waybill.api.source.Source;
import dev.waybill.api.source.SourceRequest;
import dev.waybill.api.source.TableSelection;
import dev.waybill.api.target.Target;
import dev.waybill.engine.caller.CallerSource;
import dev.waybill.files.query.QuerySource;
import java.util.List;

/** Opens a request's source and target, through the connectors that serve their locations. */
public final class Connectors {
  private Connectors() {}

  private static Connector of(Location location) {
    Connector connector = Connector.find(location);
    if (connector == null) {
      throw new LoadException(
          ErrorCode.UNSUPPORTED_LOCATION,
          "nothing here opens %s; add its connector's module to the class path"
              .formatted(location));
    }
    return connector;
  }

  static Abilities abilities(Location location) {
    return of(location).abilities(location);
  }

  /** Whether there is one source, and the target is of the same system. */
  public static boolean areOneSystem(List<Location> sources, Location target) {
    return sources.size() == 1
        && abilities(sources.get(0)).system().equals(abilities(target).system());
  }

  /** Whether the request has a source with this ability. */
  public static boolean sourceCan(LoadRequest request, Ability ability) {
    return !request.sources().isEmpty() && abilities(request.sources().get(0)).has(ability);
  }

  public static boolean targetCan(LoadRequest request, Ability ability) {
    return abilities(request.target()).has(ability);
  }

  /** What a merge does with a value that a row lacks. */
  public static Absent absent(LoadRequest request) {
    Absent chosen = request.repeat().absent();
    if (chosen != null) {
      return chosen;
    }
    return request.has(LoadRequest.Flag.SYNC) || sourceCan(request, Ability.WHOLE_RECORDS)
        ? Absent.NULL
        : Absent.KEEP;
  }

  /**
   * Whether a column that no row has is cleared. A sync takes it for one that the source has
   * dropped.
   */
  public static boolean clearsMissingColumns(LoadRequest request) {
    return request.repeat().absent() == Absent.NULL
        || (request.repeat().absent() == null && sourceCan(request, Ability.WHOLE_RECORDS));
  }

  /** Whether the source is a database, of which each table has rows of its own. */
  public static boolean hasTables(LoadRequest request) {
    return sourceCan(request, Ability.TABLES);
  }

  /** Whether the source and the target are the same system, and so read a condition alike. */
  public static boolean speakAlike(LoadRequest request) {
    return !request.sources().isEmpty()
        && abilities(request.sources().get(0))
            .system()
            .equals(abilities(request.target()).system());
  }

  /** Whether a target keeps its rows in a database, and not in files. */
  public static boolean isDatabase(Location target) {
    return abilities(target).has(Ability.SQL_STEPS);
  }

  /** Whether the request's target can change rows in place. */
  public static boolean merges(LoadRequest request) {
    return abilities(request.target()).has(Ability.MERGE);
  }

  /** Refuses what the request needs and its connectors lack, and then opens its target. */
  public static OpenTarget openTarget(LoadRequest request, boolean writable, LoadContext context) {
    Connector connector = of(request.target());
    Abilities abilities = connector.abilities(request.target());
    if (!abilities.has(Ability.WRITE)) {
      throw new LoadException(
          ErrorCode.UNSUPPORTED_LOCATION,
          "cannot load into %s, which %s"
              .formatted(
                  request.target(),
                  abilities
                      .obstacles()
                      .getOrDefault(
                          Ability.WRITE,
                          "Waybill only reads; load into a database, a lake or a folder")));
    }
    Publishing publishing = request.publishing();
    boolean writesFiles = publishing != null && !publishing.inPlace();
    if (writesFiles) {
      abilities = through(abilities);
    }
    AbilityRules.require(request, abilities);
    Target target = connector.openTarget(request.ofTarget(writable), context);
    try {
      return new OpenTarget(
          writesFiles
              ? via(requireNonNull(publishing).via())
                  .openVia(target, request.ofTarget(writable), context)
              : target,
          abilities);
    } catch (RuntimeException e) {
      target.close();
      throw e;
    }
  }

  /** What a database can do when it only publishes the files that a load writes elsewhere. */
  private static Abilities through(Abilities database) {
    String obstacle = "gets each run's files anew with --via; leave out --via and --publish";
    return database
        .with(Ability.FILE_LAYOUT, Ability.CLUSTER_WRITE)
        .without(Ability.VIEWS, obstacle)
        .without(Ability.EVOLVE, obstacle)
        .without(Ability.RESUME, obstacle);
  }

  private static Connector via(Location folder) {
    if (!abilities(folder).has(Ability.VIA)) {
      throw new LoadException(
          ErrorCode.UNSUPPORTED_LOCATION,
          "cannot write files to %s; name a folder on this machine, or an s3://, gs:// or az:// URL"
              .formatted(folder));
    }
    return of(folder);
  }

  /** Opens the request's source. A query without one may name the target's tables. */
  public static Source openSource(LoadRequest request, OpenTarget target, LoadContext context) {
    if (request.rows() != null) {
      // A failure in the user's own SQL may be explained only by running it again.
      boolean mayStartAgain =
          request.has(LoadRequest.Flag.EVOLVE)
              || request.has(LoadRequest.Flag.COMPARE)
              || request.deletes() != Deletes.KEEP
              || request.select() != null
              || request.where() != null;
      return new CallerSource(
          request.rows(), request.has(LoadRequest.Flag.DRY_RUN), mayStartAgain, context);
    }
    SourceRequest source = request.ofSource(target.abilities().has(Ability.DATA_PATH));
    if (request.has(LoadRequest.Flag.REMOTE)) {
      return target.target().openRemote(source);
    }
    TableSelection selection = request.selection();
    for (Location location : request.sources()) {
      Connector connector = of(location);
      if (!connector.abilities(location).has(Ability.FILES)) {
        OptionRules.refuseIf(
            request.sources().size() > 1,
            "%s is a database, which must be the only source; put --to before a target"
                .formatted(location));
        return connector.openSource(source, context);
      }
    }
    OptionRules.refuseIf(
        !selection.patterns().isEmpty()
            || !selection.exclusions().isEmpty()
            || selection.splitBy() != null,
        "--from-table, --exclude and --split-by are for a database as the source; choose files with a glob");
    if (request.sources().isEmpty()) {
      Source own = target.target().openQuery(source);
      return own != null
          ? own
          : new QuerySource(
              requireNonNull(selection.query()), null, request.fileOptions(), context);
    }
    OptionRules.refuseIf(
        selection.query() != null,
        "--query takes no files as its source; name them in the SQL, as in --query \"SELECT * FROM 'orders.csv'\"");
    return of(source.location()).openSource(source, context);
  }

  /** The connector of the request's source, which must be a database. */
  public static Connector database(LoadRequest request) {
    OptionRules.refuseIf(
        request.sources().size() != 1
            || request.selection().query() != null
            || !sourceCan(request, Ability.TABLES),
        "only a database has tables to list; name one as the source, without a query");
    return of(request.sources().get(0));
  }

  /** Suggests which of a target's tables was meant, where it can be read as a database. */
  public static String tableHint(Location target, TableName missing, LoadContext context) {
    if (!abilities(target).has(Ability.TABLES)) {
      return "";
    }
    SourceRequest all =
        SourceRequest.of(target, new TableSelection(List.of(), List.of(), null, null));
    try {
      return Nearest.hint(
          missing.toString(),
          of(target).tableNames(all, context).stream().map(TableName::toString).toList());
    } catch (LoadException e) {
      // It has no tables, or none that this user may read. The missing table is the failure.
      return "";
    }
  }
}
