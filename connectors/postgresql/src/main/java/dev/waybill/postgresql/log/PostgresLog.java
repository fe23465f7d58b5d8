package dev.waybill.postgresql.log;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.net.WaitNotice;
import dev.waybill.api.source.LogRequest;
import dev.waybill.api.source.LogSource;
import dev.waybill.api.source.LoggedChanges;
import dev.waybill.api.source.Source;
import dev.waybill.api.source.SourceName;
import dev.waybill.api.source.TableSelection;
import dev.waybill.postgresql.connect.ConnectionSettings;
import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.connect.ServerErrors;
import dev.waybill.postgresql.source.PostgresSource;
import dev.waybill.postgresql.source.SourceErrors;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot of the source, and the changes that lead up to it. Of the slot's transactions a table
 * takes those that the snapshot sees and its stored one did not, so a copy from any snapshot joins
 * the log with no gap and no repeat.
 */
public final class PostgresLog implements LogSource {
  private final ConnectionSettings settings;
  private final TableSelection selection;
  private final LogRequest request;
  private final LoadContext context;
  private final PgSession session;
  private final Cancellation.Registration cancelling;
  private final Slots slots;
  private final Map<SourceName, Position> stored = new HashMap<>();
  private final Map<SourceName, LoggedChanges> changes = new HashMap<>();
  private final Set<String> notices = new LinkedHashSet<>();
  private @Nullable PostgresSource source;
  private @Nullable LogSetUp setUp;
  private String name;
  private @Nullable Long horizon;
  private @Nullable Instant oldestChange;
  private long end;
  private volatile long heldBytes;
  private CompletableFuture<?> acknowledged = CompletableFuture.completedFuture(null);
  private boolean wantsCommit;
  private boolean isKept;

  private PostgresLog(
      ConnectionSettings settings,
      TableSelection selection,
      LogRequest request,
      LoadContext context) {
    this.settings = settings;
    this.selection = selection;
    this.request = request;
    this.context = context;
    name = request.name();
    session = PgSession.open(settings, context);
    cancelling = context.cancellation().onCancel(session::abort);
    slots = new Slots(session, context.cancellation());
  }

  public static LogSource open(
      ConnectionSettings settings,
      TableSelection selection,
      LogRequest request,
      LoadContext context) {
    PostgresLog log = new PostgresLog(settings, selection, request, context);
    try {
      log.start();
      return log;
    } catch (SQLException e) {
      log.close();
      throw log.failure(e);
    } catch (RuntimeException e) {
      log.close();
      throw e;
    }
  }

  private LoadException failure(SQLException cause) {
    context.cancellation().throwIfCancelled();
    if (SourceErrors.meansNoText(cause) || ServerErrors.is(cause, "42704")) {
      return LogRequest.gap(
          "%s cannot decode its log (%s)".formatted(settings, ServerErrors.text(cause)));
    }
    return ServerErrors.is(cause, "55006", "42710", "23505")
        ? new LoadException(
            ErrorCode.CONFLICT,
            "another sync is using the name %s on %s; run one at a time, and give each copy its own --log-name"
                .formatted(name, settings),
            cause)
        : SourceErrors.of("the log of " + settings, cause);
  }

  private void start() throws SQLException {
    LogServer server = LogServer.of(session);
    if (server.isStandby() || session.version() < LogServer.OLDEST_VERSION) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "--log needs a primary server of version %s or later, which %s is not; connect to one, or leave out --log"
              .formatted(LogServer.OLDEST_VERSION, settings));
    }
    LogView view = openView();
    setUp = new LogSetUp(settings, name, slots, context.loadId(), notices);
    boolean isNew = isNew();
    if (isNew) {
      setUp.requirePossible(server, view);
    } else {
      requireUnbroken(server, view);
    }
    List<String> publishing = setUp.publishing(view);
    if (request.dryRun()) {
      publishing.forEach(
          statement -> notices.add("the sync would run in its source: " + statement));
    } else if (isNew || !publishing.isEmpty() || view.hasNewMembers(stored)) {
      view.source().close();
      setUp.publish(publishing, !view.publication().exists());
      horizon = slots.nextTransaction();
      if (isNew) {
        slots.awaitEnded(horizon, new WaitNotice(settings.toString()));
        setUp.makeSlot(server);
      }
      view = openView();
    }
    read(server, view);
  }

  private LogView openView() {
    source = PostgresSource.open(settings, selection, context);
    stored.clear();
    request
        .positions()
        .apply(source.tables())
        .forEach((table, text) -> stored.compute(table, (same, none) -> Position.parse(text)));
    if (setUp == null && !request.isNamed()) {
      name = latest().map(Position::name).orElse(name);
    }
    stored.values().stream()
        .map(Position::name)
        .filter(other -> !other.equals(name))
        .forEach(
            other ->
                notices.add(
                    "slot %s is no longer used by this copy; unless another uses it, run the sync with --drop-log --log-name %s"
                        .formatted(other, other.replaceFirst("waybill_", ""))));
    stored.values().removeIf(position -> !position.name().equals(name));
    return LogView.of(source, name);
  }

  private Optional<Position> latest() {
    return stored.values().stream().max(Comparator.comparingLong(Position::lsn));
  }

  private void requireUnbroken(LogServer server, LogView view) throws SQLException {
    Position latest = latest().orElseThrow();
    if (!latest.server().equals(server.id())) {
      throw LogRequest.gap(
          "%s is not the server or the database whose log this copy has followed"
              .formatted(settings));
    }
    server.requireReady(settings.toString(), false, null);
    Slots.Slot slot = slots.find(name);
    if (slot == null || !view.publication().exists()) {
      throw LogRequest.gap(
          "%s %s is gone from %s".formatted(slot == null ? "slot" : "publication", name, settings));
    } else if (slot.isLost()) {
      throw LogRequest.gap(
          "%s has removed log that slot %s needed (see max_slot_wal_keep_size)"
              .formatted(settings, name));
    } else if (slot.confirmed() > latest.lsn()) {
      throw LogRequest.gap(
          "slot %s is ahead of this copy: it was made anew, the copy was restored, or another copy uses it (give each its own --log-name)"
              .formatted(name));
    } else if (view.seen().end() < latest.seen().end()) {
      throw LogRequest.gap(
          "%s is behind this copy, as after a restore or a failover".formatted(settings));
    }
  }

  private void read(LogServer server, LogView view) throws SQLException {
    Slots.Slot slot = slots.find(requireNonNull(setUp).slot());
    long confirmed = slot == null ? 0 : slot.confirmed();
    heldBytes = slot == null ? 0 : slot.heldBytes();
    Map<SourceName, String> untold = new HashMap<>();
    Map<SourceName, TableChanges> told = new HashMap<>();
    for (TableShape table : view.tables()) {
      SourceName own = table.table().name();
      Position position = stored.get(own);
      String whyNot =
          position == null
              ? "it has no position there yet"
              : whyUntold(position, server, confirmed);
      whyNot =
          whyNot != null ? whyNot : view.whyUntold(table, requireNonNull(position), request.read());
      if (whyNot != null) {
        untold.put(own, whyNot);
      } else {
        boolean readsAll = request.read().select() == null && request.read().where() == null;
        told.put(
            own,
            new TableChanges(
                table, requireNonNull(position).seen(), request.spools().get(), readsAll));
      }
    }
    end = isNew() ? confirmed : decode(server, view, told.values(), confirmed);
    wantsCommit = end - confirmed >= WORTH_A_COMMIT;
    for (TableShape table : view.tables()) {
      SourceName own = table.table().name();
      Position before = stored.get(own);
      Position next =
          new Position(
              name,
              server.id(),
              server.started(),
              end,
              view.seen(),
              view.coverage(table, before, horizon));
      wantsCommit |=
          before == null
              || !before.coverage().equals(next.coverage())
              || !before.started().equals(next.started());
      TableChanges collected = told.get(own);
      changes.put(
          own,
          collected == null
              ? LoggedChanges.untold(next.text(), requireNonNull(untold.get(own)))
              : collected.result(requireNonNull(before).text(), next.text()));
    }
  }

  /**
   * A slot that is behind the copy after a restart may have been restored with its server, which
   * has since written another log.
   */
  private static @Nullable String whyUntold(Position position, LogServer server, long confirmed) {
    if (!position.server().equals(server.id()) || position.lsn() < confirmed) {
      return "the slot has gone on without it";
    }
    return position.lsn() > confirmed && !position.started().equals(server.started())
        ? "the server has lost its slot's latest position"
        : null;
  }

  /** Collects the changes, and returns the position from which the next run must read. */
  private long decode(
      LogServer server, LogView view, Collection<TableChanges> tables, long confirmed)
      throws SQLException {
    // Makes up for a run that was stopped between its commit and the slot's.
    long from =
        tables.isEmpty() || request.dryRun()
            ? confirmed
            : tables.stream()
                .mapToLong(table -> requireNonNull(stored.get(table.shape().table().name())).lsn())
                .min()
                .orElseThrow();
    if (from > confirmed) {
      slots.advance(name, from);
    }
    long flushed = slots.flushedEnd();
    PgOutput output = new PgOutput(view.seen(), tables);
    new Backlog(settings, slots, name, context).read(from, flushed, server.freeSlots(), output);
    Slots.Slot after = slots.find(name);
    if (after == null || after.confirmed() > from) {
      throw new SQLException("the slot has moved", "55006");
    }
    Instant oldest = output.oldestChange();
    oldestChange = oldest == null ? null : oldest.minus(server.clockLead());
    return Math.max(from, Math.min(flushed, output.firstUnseen()));
  }

  @Override
  public Source view() {
    return requireNonNull(source);
  }

  @Override
  public List<String> notices() {
    return Stream.concat(requireNonNull(source).notices().stream(), notices.stream()).toList();
  }

  @Override
  public boolean isNew() {
    return stored.isEmpty();
  }

  @Override
  public LoggedChanges changes(SourceName table) {
    return requireNonNull(changes.get(table));
  }

  @Override
  public Status status() {
    acknowledged.join();
    return new Status("%s of slot %s".formatted(Slots.spell(end), name), oldestChange, heldBytes);
  }

  @Override
  public boolean wantsCommit() {
    return wantsCommit;
  }

  @Override
  public void keep() {
    try {
      if (isNew()) {
        requireNonNull(setUp).keep();
        // Else a crash of the server could take back rows that the copy has.
        slots.flushedEnd();
      }
    } catch (SQLException e) {
      throw failure(e);
    }
    isKept = true;
  }

  @Override
  public void abandon() {
    isKept = false;
  }

  /** The server reads its log once more for this, while the target is being closed. */
  @Override
  public void acknowledge() {
    acknowledged = CompletableFuture.runAsync(this::advance, context.workers());
  }

  private void advance() {
    try {
      slots.advance(name, end);
      Slots.Slot slot = slots.find(name);
      heldBytes = slot == null ? 0 : slot.heldBytes();
    } catch (SQLException | LoadException e) {
      // The next run does it.
    }
  }

  @Override
  public void close() {
    if (source != null) {
      source.close();
    }
    if (isKept) {
      context.<AutoCloseable>own(this::disconnect);
    } else {
      disconnect();
      Optional.ofNullable(setUp).ifPresent(LogSetUp::undo);
    }
  }

  private void disconnect() {
    acknowledged.join();
    cancelling.close();
    session.close();
  }
}
