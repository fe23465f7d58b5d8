package dev.waybill.compat.lakexpress.credentials;

import dev.waybill.api.Cancellation;
import dev.waybill.api.Location;
import dev.waybill.api.Texts;
import dev.waybill.compat.Urls;
import dev.waybill.ducklake.Lake;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;

/**
 * Where tables are published.
 *
 * @param location with its secrets
 */
public record PublishTarget(String id, Kind kind, String location) {
  public enum Kind {
    DUCKDB,
    MOTHERDUCK,
    DUCKLAKE
  }

  public static PublishTarget of(CredentialsEntry entry) {
    String catalog = entry.word("catalog_type");
    if (!catalog.matches("|ducklake")) {
      throw entry.invalid(
          "has the catalog_type %s, which is not supported; use ducklake, or leave it out"
              .formatted(Texts.quote(catalog)));
    }
    return switch (entry.type()) {
      case "motherduck" -> motherDuck(entry);
      case "duckdb" -> {
        String file = "duckdb:" + file(entry);
        yield !catalog.isEmpty() || isCatalog(file(entry))
            ? lake(entry, file)
            : new PublishTarget(entry.id(), Kind.DUCKDB, file);
      }
      case "sqlite" -> lake(entry, "sqlite:" + file(entry));
      case "postgres", "postgresql" -> {
        Server server = Objects.requireNonNull(Server.of(entry));
        String schema = entry.find("schema");
        yield lake(
            entry, (schema == null ? server : server.with("currentSchema", schema)).location());
      }
      default ->
          throw entry.unsupported(
              "a publish target",
              "motherduck, duckdb, or a DuckLake whose catalog is in duckdb, sqlite or postgres");
    };
  }

  /** The file of a {@code sqlite} or {@code duckdb} entry. */
  public static Path file(CredentialsEntry entry) {
    entry.mode("filesystem");
    try {
      return Path.of(entry.get("filepath")).toAbsolutePath().normalize();
    } catch (InvalidPathException e) {
      throw entry.invalid("has a filepath that cannot name a file here; choose another");
    }
  }

  private static PublishTarget lake(CredentialsEntry entry, String catalog) {
    return new PublishTarget(entry.id(), Kind.DUCKLAKE, "ducklake:" + catalog);
  }

  private static boolean isCatalog(Path file) {
    return file.toString().endsWith(".ducklake")
        || (Files.exists(file) && Lake.at("ducklake:duckdb:" + file).dataPath() != null);
  }

  private static PublishTarget motherDuck(CredentialsEntry entry) {
    Map<String, String> settings =
        entry.mode("token", "env").equals("token")
            ? Map.of("motherduck_token", entry.get("token"))
            : Map.of();
    return new PublishTarget(
        entry.id(), Kind.MOTHERDUCK, "md:" + entry.get("database") + Urls.query(settings));
  }

  /** Where a lake keeps its files, with the storage's settings if it is in such a store. */
  public String dataPath(Storage storage, Cancellation cancellation) {
    String stored = Lake.at(location).cancellation(cancellation).dataPath();
    if (stored == null) {
      return storage.below("_ducklake").location();
    }
    boolean sameStore = Location.of(stored).scheme().equals(Location.of(storage.path()).scheme());
    return stored + (sameStore ? storage.settings() : "");
  }

  @Override
  public String toString() {
    return Location.of(location).toString();
  }
}
