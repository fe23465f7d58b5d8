package dev.waybill.jdbc.binlog;

import static java.util.Objects.requireNonNull;

import com.github.shyiko.mysql.binlog.network.AuthenticationException;
import com.github.shyiko.mysql.binlog.network.ServerException;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.source.ChangeSpool;
import dev.waybill.api.source.LogRequest;
import dev.waybill.api.source.LogSource;
import dev.waybill.api.source.LoggedChanges;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.Source;
import dev.waybill.api.source.SourceName;
import dev.waybill.api.source.SourceRequest;
import dev.waybill.api.source.SourceTable;
import dev.waybill.api.source.Split;
import dev.waybill.jdbc.mysql.MySql;
import dev.waybill.jdbc.mysql.MySqlSource;
import dev.waybill.jdbc.read.JdbcSource;
import java.io.EOFException;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A view of the source, and the rows that have changed up to it. The log says which those are, and
 * they are then read from the view by their keys. So each value is that of a plain load, whatever
 * its character set or the log's row image, and to meet a change twice does no harm.
 */
public final class BinlogSource implements LogSource {
  /** The queries for more keys would take much memory, and longer than a scan. */
  private static final int MOST_KEYS = 1_000_000;

  private static final int LOG_UNREADABLE = 1236;

  private final MySql database;
  private final JdbcSource source;
  private final BinlogView.Found view;
  private final Map<SourceName, BinlogPosition> stored = new HashMap<>();
  private final Map<SourceName, LoggedChanges> changes = new HashMap<>();
  private @Nullable Status status;
  private boolean wantsCommit;

  private BinlogSource(MySql database, JdbcSource source, BinlogView.Found view) {
    this.database = database;
    this.source = source;
    this.view = view;
  }

  public static LogSource open(SourceRequest request, LogRequest log, LoadContext context) {
    MySql database = new MySql(request.location(), context);
    BinlogView view = new BinlogView(database);
    JdbcSource source =
        JdbcSource.open((location, same) -> new MySqlSource(database, view), request, context);
    try {
      BinlogSource opened = new BinlogSource(database, source, view.found());
      opened.read(log);
      return opened;
    } catch (RuntimeException e) {
      source.close();
      throw e;
    }
  }

  private void read(LogRequest request) {
    List<SourceTable> tables = source.tables();
    request
        .positions()
        .apply(tables)
        .forEach(
            (table, text) -> stored.compute(table, (same, none) -> BinlogPosition.parse(text)));
    BinlogPosition latest =
        stored.values().stream().max(Comparator.comparing(BinlogPosition::at)).orElse(null);
    Map<TableName, ChangeSpool> spools = new HashMap<>();
    Map<TableName, String> untold = new HashMap<>();
    for (int i = 0; i < tables.size(); i++) {
      TableName name = source.nameOf(i);
      String whyNot = whyUntold(name, stored.get(tables.get(i).name()), latest, request.read());
      if (whyNot == null) {
        spools.put(name, request.spools().get());
      } else {
        untold.put(name, whyNot);
      }
    }
    TouchedRows touched = new TouchedRows(view.tables(), spools, view.server());
    BinlogWalk walk = walk(latest, touched);
    if (walk.hasMetRestart()) {
      touched.giveUpAll(
          "the server has been restarted, and may have run without its log meanwhile");
    }
    Coordinates next = walk.next();
    wantsCommit =
        latest == null
            || !latest.at().file().equals(next.file())
            || next.offset() - latest.at().offset() >= WORTH_A_COMMIT;
    for (int i = 0; i < tables.size(); i++) {
      TableName name = source.nameOf(i);
      BinlogTable table = view.tables().get(name);
      BinlogPosition before = stored.get(tables.get(i).name());
      String definition = table == null ? "" : table.definition();
      wantsCommit |= before == null || !before.definition().equals(definition);
      String position =
          new BinlogPosition(next, requireNonNull(walk.identity(next)), definition).text();
      String whyNot = untold.getOrDefault(name, touched.whyUntold(name));
      // Else each run would meet the same statement again.
      wantsCommit |= touched.whyUntold(name) != null;
      changes.put(
          tables.get(i).name(),
          whyNot != null
              ? LoggedChanges.untold(position, whyNot)
              : lookUp(
                  i,
                  requireNonNull(table),
                  requireNonNull(spools.get(name)),
                  requireNonNull(before).text(),
                  position));
    }
    Instant oldest = touched.oldest();
    status =
        new Status(next.toString(), oldest == null ? null : oldest.minus(view.clockLead()), null);
  }

  private @Nullable String whyUntold(
      TableName name,
      @Nullable BinlogPosition position,
      @Nullable BinlogPosition latest,
      ReadRequest read) {
    BinlogTable table = view.tables().get(name);
    if (position == null || !position.at().equals(requireNonNull(latest).at())) {
      return "it has no position there yet";
    } else if (table == null) {
      return "it is no plain table that this user may read whole";
    } else if (table.obstacle() != null) {
      return table.obstacle();
    } else if (!view.end().logs(requireNonNull(name.schema()))) {
      return "binlog_do_db or binlog_ignore_db keeps it out of the log";
    } else if (!position.definition().equals(table.definition())) {
      return "its definition has changed";
    }
    return read.select() == null || isPlain(read.select(), table)
        ? null
        : "--select reads more than a row's own values";
  }

  private static boolean isPlain(String select, BinlogTable table) {
    return Stream.of(select.split(",", -1))
        .map(
            item ->
                item.strip()
                    .replace("`", "")
                    .toLowerCase(Locale.ROOT)
                    .replaceFirst("\\s+as\\s+\\w+$", ""))
        .allMatch(item -> item.equals("*") || table.columns().contains(item));
  }

  private BinlogWalk walk(@Nullable BinlogPosition latest, TouchedRows touched) {
    Coordinates start = latest == null ? view.first() : latest.at();
    if (start.compareTo(view.end().at()) > 0) {
      throw anotherLog();
    }
    BinlogWalk walk = new BinlogWalk(start, view.end().at(), view.seen());
    try {
      view.connection()
          .read(
              start,
              event -> {
                touched.accept(event);
                walk.pass(event.getHeader(), event.getData());
                String identity = walk.identity(start);
                if (latest != null && identity != null && !identity.equals(latest.identity())) {
                  throw anotherLog();
                }
                return !walk.isAtEnd();
              });
      if (!walk.isAtEnd()) {
        throw new EOFException("it ended before " + view.end().at());
      }
    } catch (IOException e) {
      throw failure(e, start);
    }
    return walk;
  }

  private LoadException anotherLog() {
    return LogRequest.gap(
        "%s has not the log that this copy has followed: it was reset or restored, or is another server"
            .formatted(database.location()));
  }

  private LoadException failure(IOException cause, Coordinates start) {
    database.context().cancellation().throwIfCancelled();
    String reason = database.location().redact(String.valueOf(cause.getMessage()));
    if (cause instanceof ServerException refusal && refusal.getErrorCode() == LOG_UNREADABLE) {
      return LogRequest.gap(
          "%s cannot give its log from %s on, which may have been purged (%s)"
              .formatted(database.location(), start, reason));
    }
    if (cause instanceof ServerException refusal
        && !(cause instanceof AuthenticationException)
        && database.classify(
                new SQLException(reason, refusal.getSqlState(), refusal.getErrorCode()))
            == ErrorCode.ACCESS_DENIED) {
      return view.server().denied();
    }
    return new LoadException(
        ErrorCode.CONNECTION_FAILED,
        "cannot read the binary log of %s: %s; check the connection, and run the sync again"
            .formatted(database.location(), reason),
        cause);
  }

  private LoggedChanges lookUp(
      int index, BinlogTable table, ChangeSpool spool, String since, String position) {
    List<String> conditions = new ArrayList<>();
    long count = 0;
    for (Split split : spool.isEmpty() ? List.<Split>of() : spool.splits()) {
      List<List<String>> keys = spool.latest(split).stream().map(ChangeSpool.Change::key).toList();
      count += keys.size();
      if (count > MOST_KEYS) {
        return LoggedChanges.untold(position, "more than a million of its rows have changed");
      }
      conditions.add(table.lookup(database, keys));
    }
    List<String> key = table.key().stream().map(KeyPart::name).toList();
    return LoggedChanges.of(
        position, new LoggedChanges.Rows(since, key, spool, source.rowsOf(index, conditions)));
  }

  @Override
  public Source view() {
    return source;
  }

  @Override
  public List<String> notices() {
    return source.notices();
  }

  @Override
  public int maxTables() {
    return source.maxTables();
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
    return requireNonNull(status);
  }

  @Override
  public boolean wantsCommit() {
    return wantsCommit;
  }

  @Override
  public void close() {
    source.close();
  }
}
