package dev.waybill.jdbc.session;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.ServerUrl;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.api.net.StalledException;
import dev.waybill.api.net.Watch;
import dev.waybill.api.net.WatchedSockets;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLRecoverableException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** One database: how to connect to it, how it quotes, and what its errors mean. */
public abstract class JdbcDatabase {
  /** What a connection is for. */
  public enum Access {
    READ,
    /** Looking at a target, which need not exist yet. */
    PLAN,
    WRITE
  }

  /** Calls of the driver. */
  public interface Work {
    void run() throws SQLException;
  }

  /** Calls of the driver that give a result. */
  public interface Call<T> {
    T run() throws SQLException;
  }

  /** How a wait for the database is noticed. */
  protected enum Watching {
    /** It runs in this process. */
    NONE,
    /** The driver takes its sockets from {@link WatchedSockets}. */
    SOCKETS,
    /** Only by how long a call of the driver lasts. */
    CALLS
  }

  private static final int LONGEST_REASON = 400;
  private static final String MORE_CONNECTIONS =
      "; a load needs 1 connection to read (with --split-by, 1 for each of --jobs) and 1 to write, or 2 to write a new table or with --cursor, --new-files or --load-id. Close other connections, or have the limit raised";

  private final Location location;
  private final LoadContext context;
  private volatile @Nullable String passwordOfEnvironment;

  protected JdbcDatabase(Location location, LoadContext context) {
    this.location = location;
    this.context = context;
  }

  public final Location location() {
    return location;
  }

  /** The location for another process, which has neither this one's folder nor its environment. */
  public final Location portableLocation() {
    String password = passwordOfEnvironment;
    if (password == null) {
      return location.from(Path.of("").toAbsolutePath());
    }
    String url = location.text().replaceFirst("\\?$", "");
    return Location.of(
        url
            + (url.contains("?") ? "&" : "?")
            + "password="
            + URLEncoder.encode(password, UTF_8).replace("+", "%20"));
  }

  public final LoadContext context() {
    return context;
  }

  protected abstract Connection connect(Access access) throws SQLException;

  /** Puts a new session into the state that the dialect's SQL relies on. */
  protected void configure(JdbcSession session, Access access) throws SQLException {}

  /** Called for each plain statement before it runs. */
  protected void configure(Statement statement) throws SQLException {}

  protected Watching watching() {
    return Watching.CALLS;
  }

  /** How to look at a new session from another; null if the server does not tell. */
  protected @Nullable SessionProbe probe(JdbcSession session) throws SQLException {
    return null;
  }

  public final JdbcSession open(Access access) {
    context.cancellation().throwIfCancelled();
    SessionExaminer examiner = new SessionExaminer(this);
    Watch watch =
        watching() == Watching.NONE
            ? null
            : new Watch(location.toString(), context.cancellation(), examiner);
    JdbcSession session = null;
    boolean opened = false;
    try {
      session =
          new JdbcSession(
              this, watch == null ? connect(access) : watch.connect(() -> connect(access)), watch);
      examiner.attach(session);
      configure(session, access);
      opened = true;
      return session;
    } catch (SQLException e) {
      context.cancellation().throwIfCancelled();
      ErrorCode code =
          classify(e) == ErrorCode.ACCESS_DENIED
              ? ErrorCode.ACCESS_DENIED
              : ErrorCode.CONNECTION_FAILED;
      String remedy = isConnectionLimit(e) ? MORE_CONNECTIONS : "";
      throw new LoadException(
          code, "cannot connect to %s: %s%s".formatted(location, reason(e), remedy), e);
    } finally {
      if (!opened && session != null) {
        session.close();
      } else if (!opened && watch != null) {
        watch.close();
      }
    }
  }

  /** Opens a session; null if the server allows no more. */
  public final @Nullable JdbcSession openIfAllowed(Access access) {
    try {
      return open(access);
    } catch (LoadException e) {
      if (e.getCause() instanceof SQLException cause && isConnectionLimit(cause)) {
        return null;
      }
      throw e;
    }
  }

  /** Whether a connection was refused as one too many. */
  protected boolean isConnectionLimit(SQLException failure) {
    return false;
  }

  public String quote(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  public final String quote(TableName table) {
    return table.schema() == null
        ? quote(table.name())
        : quote(table.schema()) + "." + quote(table.name());
  }

  public final String quote(List<String> names) {
    return names.stream().map(this::quote).collect(joining(", "));
  }

  public String literal(String text) {
    return "'" + text.replace("'", "''") + "'";
  }

  /** A query for the number of rows in whatever can follow FROM. */
  public String countOf(String rows) {
    return "SELECT count(*) FROM " + rows;
  }

  /** Whether a failed statement can be undone, with the transaction known to go on. */
  public boolean hasSavepoints() {
    return true;
  }

  /** Sets a savepoint; null if what the transaction has touched allows none. */
  public @Nullable Savepoint savepoint(JdbcSession session) throws SQLException {
    return session.connection().setSavepoint();
  }

  /** Marks the transaction of a session that has just left auto-commit mode. */
  protected TransactionMark mark(JdbcSession session) throws SQLException {
    return TransactionMark.ofSavepoint(session);
  }

  /** Whether a savepoint can be released, which keeps thousands from piling up. */
  public boolean releasesSavepoints() {
    return true;
  }

  /** What kind of failure this is, by the standard's SQLSTATE; null if that does not say. */
  public @Nullable ErrorCode classify(SQLException failure) {
    String state = requireNonNullElse(failure.getSQLState(), "");
    if (state.equals("42501")) {
      return ErrorCode.ACCESS_DENIED;
    }
    return switch (state.length() < 2 ? "" : state.substring(0, 2)) {
      case "08" -> ErrorCode.CONNECTION_FAILED;
      case "22" -> ErrorCode.VALUE_REFUSED;
      case "23" -> ErrorCode.CONSTRAINT_VIOLATED;
      case "28" -> ErrorCode.ACCESS_DENIED;
      case "42" -> ErrorCode.INVALID_SQL;
      default -> failure instanceof SQLRecoverableException ? ErrorCode.CONNECTION_FAILED : null;
    };
  }

  /** The driver's message, fit for one line of ours. */
  public final String reason(SQLException failure) {
    String stall = StalledException.reasonFor(failure);
    if (stall != null) {
      return Texts.printable(stall);
    }
    String message = location.redact(requireNonNullElse(failure.getMessage(), failure.toString()));
    String line =
        message
            .replaceFirst("^\\(conn=\\d+\\) ", "")
            .strip()
            .replaceAll("\\s*\\R\\s*", " ")
            .replaceFirst("\\.$", "");
    return Texts.printable(Texts.shorten(line, LONGEST_REASON));
  }

  /**
   * Describes a failed step.
   *
   * @param action such as {@code cannot read table orders}
   * @param otherwise the code if the failure has no particular kind. Only where this is {@link
   *     ErrorCode#INVALID_SQL} is a syntax error the user's
   */
  public final LoadException failure(String action, SQLException cause, ErrorCode otherwise) {
    ErrorCode known = classify(cause);
    ErrorCode code = known == null || known == ErrorCode.INVALID_SQL ? otherwise : known;
    if (context.cancellation().isCancelled()) {
      return new LoadException(ErrorCode.CANCELLED, "cancelled; nothing was loaded", cause);
    }
    String remedy =
        switch (code) {
          case CONNECTION_FAILED -> "; the connection was lost, so load again";
          case ACCESS_DENIED -> "; grant the privilege, or connect as another user";
          case TARGET_LOCKED -> "; load again when the other user of the database is done";
          case DISK_FULL -> "; free some space and load again";
          default -> "";
        };
    boolean sourceLocked = code == ErrorCode.TARGET_LOCKED && otherwise == ErrorCode.SOURCE_FAILED;
    return new LoadException(
        sourceLocked ? otherwise : code, action + ": " + reason(cause) + remedy, cause);
  }

  /** Does a step of writing, and describes its {@link #failure}. */
  public final <T> T call(String action, Call<T> step) {
    try {
      return step.run();
    } catch (SQLException e) {
      throw failure(action, e, ErrorCode.TARGET_FAILED);
    }
  }

  /** The same for a step without a result. */
  public final void run(String action, Work step) {
    try {
      step.run();
    } catch (SQLException e) {
      throw failure(action, e, ErrorCode.TARGET_FAILED);
    }
  }

  /** The action of a step that belongs to no table. */
  public final String cannotLoad() {
    return "cannot load into " + location;
  }

  /** Refuses a parameter that the driver would drop, which leaves a connection less safe. */
  protected final LoadException ignoredTlsParameter(String name, String remedy) {
    return new LoadException(
        ErrorCode.INVALID_OPTION,
        "the parameter %s of %s would have no effect; %s"
            .formatted(Texts.quote(name), location, remedy));
  }

  /** The user, the password and the parameters of a URL, as a driver takes them. */
  protected final Properties settings(ServerUrl url, String passwordVariable) {
    Properties settings = new Properties();
    if (url.password() == null && !url.parameters().containsKey("password")) {
      passwordOfEnvironment = System.getenv(passwordVariable);
    }
    Optional.ofNullable(passwordOfEnvironment)
        .ifPresent(password -> settings.put("password", password));
    settings.putAll(url.parameters());
    Optional.ofNullable(url.user()).ifPresent(user -> settings.put("user", user));
    Optional.ofNullable(url.password()).ifPresent(password -> settings.put("password", password));
    return settings;
  }
}
