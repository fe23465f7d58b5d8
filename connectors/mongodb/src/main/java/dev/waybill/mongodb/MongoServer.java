package dev.waybill.mongodb;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.mongodb.ClientSessionOptions;
import com.mongodb.ConnectionString;
import com.mongodb.MongoClientSettings;
import com.mongodb.MongoCommandException;
import com.mongodb.MongoException;
import com.mongodb.MongoSecurityException;
import com.mongodb.MongoServerException;
import com.mongodb.MongoSocketException;
import com.mongodb.MongoTimeoutException;
import com.mongodb.ReadConcern;
import com.mongodb.ReadConcernLevel;
import com.mongodb.client.ClientSession;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoDatabase;
import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.ServerUrl;
import dev.waybill.api.Texts;
import java.net.URLEncoder;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonString;
import org.bson.BsonTimestamp;
import org.bson.RawBsonDocument;
import org.jspecify.annotations.Nullable;

/** The connections to one database, and the moment at which it is read. Thread-safe once pinned. */
final class MongoServer implements AutoCloseable {
  private static final String PASSWORD_VARIABLE = "MONGODB_PASSWORD";
  private static final int PATIENCE_SECONDS = 10;
  private static final int FIRST_WIRE_VERSION_WITH_SNAPSHOTS = 13;
  private static final int LONGEST_DETAIL = 300;
  private static final Pattern IGNORED_TLS =
      Pattern.compile(
          "(?i)[?&;]((?:tls|ssl)(?!Insecure|AllowInvalid|InvalidHostName|Disable)[\\w-]+)=");

  // The server's codes.
  private static final Set<Integer> DENIED = Set.of(13, 18);
  private static final Set<Integer> SNAPSHOT_GONE = Set.of(239, 246, 250);

  private final Location location;
  private final ConnectionString url;
  private final MongoClient client;
  private final MongoDatabase database;
  private final DriverCalls calls;
  private @Nullable BsonTimestamp snapshot;

  MongoServer(Location location, Cancellation cancellation) {
    this.location = location;
    refuseIgnoredTls(location);
    try {
      url = new ConnectionString(escaped(location));
      if (url.getDatabase() == null) {
        throw new LoadException(
            ErrorCode.UNSUPPORTED_LOCATION,
            location + " names no database; write it as mongodb://HOST/DATABASE");
      }
      MongoClientSettings.Builder settings =
          MongoClientSettings.builder()
              .applicationName("Waybill")
              .applyToClusterSettings(
                  cluster -> cluster.serverSelectionTimeout(PATIENCE_SECONDS, TimeUnit.SECONDS))
              .applyConnectionString(url);
      if (wantsSnapshot()) {
        // Only a session can hold one snapshot for several reads.
        settings.readConcern(ReadConcern.DEFAULT);
      }
      client = MongoClients.create(settings.build());
    } catch (IllegalArgumentException | MongoException e) {
      throw new LoadException(
          ErrorCode.UNSUPPORTED_LOCATION,
          "cannot read the mongodb URL: %s; write it as mongodb://USER:PASSWORD@HOST:PORT/DATABASE"
              .formatted(detail(e)));
    }
    database = client.getDatabase(url.getDatabase());
    calls =
        new DriverCalls(
            location.toString(),
            cancellation,
            () -> client.getClusterDescription().hasReadableServer(database.getReadPreference()));
  }

  /** Other drivers take files of certificates in the URL. Java's drops those parameters. */
  private static void refuseIgnoredTls(Location location) {
    Matcher ignored = IGNORED_TLS.matcher(location.text());
    if (ignored.find()) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "the parameter %s of %s would have no effect; write tls=true in its place, and name certificates in WAYBILL_JAVA_OPTS, as -Djavax.net.ssl.trustStore=FILE and -Djavax.net.ssl.keyStore=FILE"
              .formatted(Texts.quote(ignored.group(1)), location));
    }
  }

  DriverCalls calls() {
    return calls;
  }

  /** The URL as the driver wants it: with the password, and that escaped. */
  private static String escaped(Location location) {
    ServerUrl parts = ServerUrl.parse(location);
    String password =
        parts.password() != null ? parts.password() : System.getenv(PASSWORD_VARIABLE);
    int hosts = location.text().indexOf("@" + parts.hosts());
    String text =
        parts.user() == null || password == null || hosts < 0
            ? location.afterScheme()
            : "//"
                + escape(parts.user())
                + ":"
                + escape(password)
                + location.text().substring(hosts);
    return location.scheme() + ":" + text;
  }

  private static String escape(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  MongoDatabase database() {
    return database;
  }

  /** The collection that the URL names, as {@code DATABASE.COLLECTION}; null if it names none. */
  @Nullable String namedCollection() {
    return url.getCollection();
  }

  /** Whether the URL asks for a snapshot, which the load then must not do without. */
  boolean needsSnapshot() {
    return url.getReadConcern() != null && wantsSnapshot();
  }

  private boolean wantsSnapshot() {
    ReadConcern concern = url.getReadConcern();
    return concern == null || concern.getLevel() == ReadConcernLevel.SNAPSHOT;
  }

  /**
   * Fixes the moment of all later reads, if the server can.
   *
   * @param collection one that can be read from a snapshot
   * @return why there is no snapshot; null if there is one
   */
  @Nullable String pin(String collection) {
    if (!wantsSnapshot()) {
      return "the URL names another readConcernLevel";
    }
    BsonDocument hello =
        database.runCommand(new BsonDocument("isMaster", new BsonInt32(1)), BsonDocument.class);
    boolean cluster =
        hello.containsKey("setName") || new BsonString("isdbgrid").equals(hello.get("msg"));
    if (!cluster
        || hello.getNumber("maxWireVersion", new BsonInt32(0)).intValue()
            < FIRST_WIRE_VERSION_WITH_SNAPSHOTS) {
      return "only replica sets and sharded clusters from MongoDB 5.0 on have them";
    }
    try (ClientSession session = snapshotSession()) {
      database.getCollection(collection, RawBsonDocument.class).find(session).first();
      snapshot = session.getSnapshotTimestamp();
      return snapshot == null ? "the server gives none" : null;
    } catch (MongoServerException e) {
      // Services that imitate MongoDB may claim a version whose snapshots they lack.
      if (DENIED.contains(e.getCode())) {
        throw e;
      }
      return "the server refuses one (" + detail(e) + ")";
    }
  }

  private ClientSession snapshotSession() {
    return client.startSession(ClientSessionOptions.builder().snapshot(true).build());
  }

  /** A session at the pinned moment, for one thread, which closes it; null if there is none. */
  @Nullable ClientSession session() {
    if (snapshot == null) {
      return null;
    }
    ClientSession session = snapshotSession();
    session.setSnapshotTimestamp(snapshot);
    return session;
  }

  /**
   * Describes what the driver threw.
   *
   * @param what for the message: {@code collection orders}
   */
  LoadException failure(String what, MongoException cause) {
    ErrorCode code = ErrorCode.SOURCE_FAILED;
    String remedy = "load again";
    if (cause instanceof MongoSecurityException || DENIED.contains(cause.getCode())) {
      code = ErrorCode.ACCESS_DENIED;
      remedy =
          "check the user, the password and the user's roles. A user of the admin database needs ?authSource=admin in the URL";
    } else if (cause instanceof MongoTimeoutException || cause instanceof MongoSocketException) {
      code = ErrorCode.CONNECTION_FAILED;
      remedy =
          "check the host, the port and tls=true, or add directConnection=true for a member behind a tunnel";
    } else if (SNAPSHOT_GONE.contains(cause.getCode())) {
      code = ErrorCode.LIMIT_EXCEEDED;
      remedy =
          "the server no longer has the load's snapshot. Raise its minSnapshotHistoryWindowInSeconds above the load's time, or read without a snapshot with readConcernLevel=majority in the URL";
    }
    return new LoadException(
        code, "cannot read %s: %s; %s".formatted(what, detail(cause), remedy), cause);
  }

  String detail(RuntimeException cause) {
    String text;
    if (cause instanceof MongoCommandException refused) {
      text = refused.getErrorMessage();
    } else if (cause instanceof MongoSecurityException) {
      text = "the login failed";
    } else if (cause instanceof MongoTimeoutException) {
      // The driver describes the whole cluster. The innermost exception is what a user can act on.
      Matcher inner =
          Pattern.compile("(?s).*Exception: ([^{}]+)").matcher(String.valueOf(cause.getMessage()));
      text = "no server answers" + (inner.lookingAt() ? " (" + inner.group(1) + ")" : "");
    } else {
      text = String.valueOf(cause.getMessage());
    }
    return Texts.printable(Texts.shorten(location.redact(text), LONGEST_DETAIL));
  }

  @Override
  public void close() {
    calls.release(client::close);
    calls.close();
  }
}
