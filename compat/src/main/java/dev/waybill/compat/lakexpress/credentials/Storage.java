package dev.waybill.compat.lakexpress.credentials;

import dev.waybill.compat.Urls;
import dev.waybill.compat.lakexpress.flags.LakeXpressFlags;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * A folder for the files, here or in a store.
 *
 * @param id of its entry; empty for {@code --output_dir}
 * @param path ends in a slash, and holds no secret
 * @param settings a store's, from the question mark on
 */
public record Storage(String id, String path, String settings) {
  public static Storage local(String folder) {
    return new Storage("", asFolder(LakeXpressFlags.absolute(folder)), "");
  }

  public static Storage of(CredentialsEntry entry) {
    Map<String, String> settings = new LinkedHashMap<>();
    String path;
    if (entry.type().matches("(.+_)?s3")) {
      entry.mode("profile", "keys", "classic");
      path = directory(entry, "s3", "s3|s3a");
      entry.copy(settings, "region", "region");
      entry.copy(settings, "profile", "profile");
      copyKeys(entry, settings);
      entry.copy(settings, "session_token", "aws_session_token", "session_token");
    } else if (entry.type().equals("gcs")) {
      entry.mode("profile", "keys", "classic");
      path = directory(entry, "gs", "gs|gcs");
      entry.copy(settings, "credentials_file", "credentials_file", "profile");
      copyKeys(entry, settings);
    } else if (entry.type().equals("azure")) {
      entry.mode("service_principal");
      path = directory(entry, "az", "az|abs|abfss").replaceFirst("^abs:", "az:");
      for (String setting : List.of("tenant_id", "client_id", "client_secret")) {
        entry.copy(settings, setting, "azure_" + setting);
      }
    } else {
      throw entry.unsupported("storage", "s3, gcs or azure");
    }
    return new Storage(entry.id(), asFolder(path), Urls.query(settings));
  }

  private static void copyKeys(CredentialsEntry entry, Map<String, String> settings) {
    entry.copy(settings, "endpoint", "endpoint_url");
    entry.copy(settings, "access_key_id", "aws_access_key_id", "access_key_id");
    entry.copy(settings, "secret_access_key", "aws_secret_access_key", "secret_access_key");
  }

  private static String directory(CredentialsEntry entry, String scheme, String schemes) {
    String given = entry.get("directory", "bucket", "bucket_name");
    String url = asFolder(given.contains("://") ? given : scheme + "://" + given);
    String below = Objects.requireNonNullElse(entry.find("base_path"), "").replaceFirst("^/+", "");
    if (!(url + below).matches("(" + schemes + ")://[\\w.@$-]+/[^?]*")) {
      throw entry.invalid(
          "names no folder of its store; write its directory as %s://BUCKET/PATH"
              .formatted(scheme));
    }
    return url + below;
  }

  private static String asFolder(String path) {
    return path.replaceFirst("/*$", "/");
  }

  public boolean isStore() {
    return !id.isEmpty();
  }

  public Storage below(String folders) {
    return folders.isEmpty() ? this : new Storage(id, asFolder(path + folders), settings);
  }

  /** With its secrets. */
  public String location() {
    return path + settings;
  }

  @Override
  public String toString() {
    return path;
  }
}
