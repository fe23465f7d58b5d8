package dev.waybill.postgresql.log;

import static java.util.stream.Collectors.groupingBy;

import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.postgresql.connect.ConnectionSettings;
import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.connect.ServerErrors;
import dev.waybill.postgresql.connect.Sql;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Makes and removes a sync's publication and slot. */
public final class LogSetUp {
  private final ConnectionSettings settings;
  private final String name;
  private final String temporary;
  private final Slots slots;
  private final Set<String> notices;
  private boolean madePublication;
  private boolean madeSlot;
  private boolean isTemporary;

  LogSetUp(
      ConnectionSettings settings, String name, Slots slots, String loadId, Set<String> notices) {
    this.notices = notices;
    this.settings = settings;
    this.name = name;
    this.slots = slots;
    temporary = "waybill_first_" + loadId;
  }

  /** The slot's name as it is for now. */
  String slot() {
    return isTemporary ? temporary : name;
  }

  /** Refuses a first run that could not make all it needs. */
  void requirePossible(LogServer server, LogView view) throws SQLException {
    Publication publication = view.publication();
    List<TableShape.Leaf> lacking = publication.lacking(view.tables());
    boolean mayPublish =
        lacking.stream().allMatch(TableShape.Leaf::isOwned)
            && (publication.exists()
                ? lacking.isEmpty() || publication.isOwned()
                : server.mayCreate());
    boolean hasSlot = slots.find(name) != null;
    server.requireReady(
        settings.toString(), !hasSlot, mayPublish ? null : publication.adding(lacking));
    if (slots.isTakenElsewhere(name) || (hasSlot && publication.trimming(view.tables()) != null)) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "slot %s of %s serves other tables; choose another --log-name, or remove that slot by running its sync with --drop-log"
              .formatted(name, settings));
    }
    if (hasSlot) {
      notices.add(
          "slot %s was there already, and is made anew; if another copy follows it, give each its own --log-name"
              .formatted(name));
    }
  }

  /**
   * The statements that bring the publication up to date. Those that this user may not run become
   * notices.
   */
  List<String> publishing(LogView view) {
    Publication publication = view.publication();
    List<String> statements = new ArrayList<>();
    if (!publication.exists()) {
      return List.of(publication.adding(publication.lacking(view.tables())));
    }
    String trimming = publication.trimming(view.tables());
    if (trimming != null && publication.isOwned()) {
      statements.add(trimming);
    } else if (trimming != null) {
      notices.add(
          "the publication has tables that are not chosen or have no key, and updates of the latter fail; have an administrator run: "
              + trimming);
    }
    publication.lacking(view.tables()).stream()
        .collect(groupingBy(leaf -> leaf.isOwned() && publication.isOwned()))
        .forEach(
            (isAllowed, leaves) -> {
              if (isAllowed) {
                statements.add(publication.adding(leaves));
              } else {
                notices.add(
                    "some tables are compared in each run, until an administrator runs: "
                        + publication.adding(leaves));
              }
            });
    return statements;
  }

  /**
   * A statement that cannot get its locks soon is left for the next run, if that can do without it.
   */
  void publish(List<String> statements, boolean creates) throws SQLException {
    PgSession session = slots.session();
    for (String statement : statements) {
      if (creates) {
        session.execute(statement);
        madePublication = true;
      } else if (!session.attempt(
          "SET LOCAL lock_timeout = '1s'; " + statement + " SET LOCAL lock_timeout TO DEFAULT",
          "55P03",
          "42P01",
          "42710")) {
        notices.add("another session holds a lock, so a later run will try again: " + statement);
      }
    }
    session.commitAndChain();
  }

  /**
   * Makes the slot anew. If there is room for two, it is temporary until {@link #keep}, so that the
   * server itself removes it when the first run is killed.
   */
  void makeSlot(LogServer server) throws SQLException {
    isTemporary = server.freeSlots() + (slots.drop(name) ? 1 : 0) > 1;
    madeSlot = true;
    slots.session().spoil();
    slots.create(slot(), isTemporary);
  }

  void keep() throws SQLException {
    if (isTemporary) {
      slots.copy(temporary, name, false);
      slots.drop(temporary);
      isTemporary = false;
    }
  }

  /** Removes what this run has made, as far as the server can be reached. */
  void undo() {
    if (!madeSlot && !madePublication) {
      return;
    }
    try {
      remove(
          settings,
          madeSlot ? List.of(temporary, name) : List.of(),
          madePublication ? List.of(name) : List.of());
    } catch (LoadException e) {
      // The next run, or --drop-log, finds it by its name.
    }
  }

  /** See {@link Connector#dropLog}. */
  public static List<String> drop(
      ConnectionSettings settings, String name, Collection<String> positions) {
    // A name that a copy has only from its positions may be that of the copy that it was cloned
    // from.
    Map<String, Long> reach = new LinkedHashMap<>();
    positions.stream()
        .flatMap(text -> Stream.ofNullable(Position.parse(text)))
        .forEach(position -> reach.merge(position.name(), position.lsn(), Math::max));
    reach.put(name, Long.MAX_VALUE);
    List<String> own = new ArrayList<>();
    List<String> left = new ArrayList<>();
    try (PgSession session = connect(settings)) {
      for (Map.Entry<String, Long> each : reach.entrySet()) {
        Slots.Slot slot = new Slots(session, new Cancellation()).find(each.getKey());
        if (slot != null && slot.confirmed() > each.getValue()) {
          left.add("but not slot %s, which another copy has moved on".formatted(each.getKey()));
        } else {
          own.add(each.getKey());
        }
      }
    } catch (SQLException e) {
      throw ServerErrors.of("cannot list the slots of " + settings, e);
    }
    return Stream.concat(remove(settings, own, own).stream(), left.stream()).toList();
  }

  /** A session that no cancellation ends. */
  private static PgSession connect(ConnectionSettings settings) {
    return PgSession.connect(settings, new Cancellation(), ZoneOffset.UTC, PgSession.BEGIN);
  }

  private static List<String> remove(
      ConnectionSettings settings, List<String> slotNames, List<String> publications) {

    List<String> removed = new ArrayList<>();
    try (PgSession session = connect(settings)) {
      for (String slot : slotNames) {
        if (new Slots(session, new Cancellation()).drop(slot)) {
          removed.add("slot " + slot);
        }
      }
      for (String name : publications) {
        Publication publication = Publication.of(session, name);
        String dropping = "DROP PUBLICATION %s;".formatted(Sql.name(name));
        if (publication.exists() && publication.isOwned()) {
          session.execute(dropping);
          removed.add("publication " + name);
        } else if (publication.exists()) {
          removed.add(
              "but not publication %s, for which its owner must run: %s".formatted(name, dropping));
        }
      }
      session.commit();
      return removed;
    } catch (SQLException e) {
      throw ServerErrors.of("cannot remove the slot and the publication from " + settings, e);
    }
  }
}
