package dev.waybill.motherduck.service;

import static dev.waybill.sql.DuckDbSql.literal;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.storage.ObjectStore;
import dev.waybill.api.storage.StoreAccess;
import dev.waybill.api.storage.StoreUrl;
import java.util.HashSet;
import java.util.Set;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives the service a store's credentials, if the user has asked for that. */
public final class StoreSecrets {
  private final ServiceDatabase database;
  private final boolean sends;
  private final Cancellation cancellation;
  private final Set<String> sent = new HashSet<>();

  public StoreSecrets(ServiceDatabase database, boolean sends, Cancellation cancellation) {
    this.database = database;
    this.sends = sends;
    this.cancellation = cancellation;
  }

  /** What the service is to read. A web URL's signature or password counts as a credential. */
  public String reachable(StoreUrl url) {
    if (!url.isWeb() || url.location().text().equals(url.canonical())) {
      return url.canonical();
    }
    if (!sends) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "%s has a query or a password, which --remote would hand to MotherDuck; add --send-credentials, without --dry-run, if that is meant"
              .formatted(url.canonical()));
    }
    database.hide(url.query());
    database.hide(url.bucket().substring(0, url.bucket().lastIndexOf('@') + 1));
    return url.location().text();
  }

  /**
   * Stores a secret that applies only to URLs which start with {@code scope}.
   *
   * @return a notice of what was stored; null if nothing was
   */
  public @Nullable String offer(StoreUrl url, String scope) {
    if (!sends || url.isWeb() || !sent.add(scope)) {
      return null;
    }
    try (ObjectStore store = ObjectStore.open(url, cancellation)) {
      return send(store.access(), scope);
    }
  }

  public String send(StoreAccess access, String scope) {
    if (access.secrets().isEmpty()) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "--send-credentials finds no key for %s that MotherDuck could use; supply one, or leave the option out and create the secret there"
              .formatted(scope));
    }
    access.secrets().values().forEach(database::hide);
    // One name for each path, so that a later load renews the secret.
    String name =
        "waybill_" + UUID.nameUUIDFromBytes(scope.getBytes(UTF_8)).toString().replace("-", "");
    StringJoiner options = new StringJoiner(", ").add("TYPE " + access.type());
    Stream.of(access.settings(), access.secrets())
        .forEach(
            settings -> settings.forEach((key, value) -> options.add(key + " " + literal(value))));
    database
        .service()
        .execute(
            "CREATE OR REPLACE SECRET %s IN MOTHERDUCK (%s, SCOPE %s)"
                .formatted(name, options, literal(scope)));
    return "MotherDuck keeps the credentials for %s as the secret %s; DROP SECRET removes them"
        .formatted(scope, name);
  }
}
