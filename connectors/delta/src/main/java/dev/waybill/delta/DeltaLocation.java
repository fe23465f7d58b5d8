package dev.waybill.delta;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.ServerUrl;
import dev.waybill.api.Texts;
import dev.waybill.api.storage.StoreUrl;
import dev.waybill.files.io.FilePaths;
import dev.waybill.files.io.ResolvingFileIo;
import dev.waybill.files.table.TableStore;
import java.net.URL;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Where a table is, and where the paths in its log lead. */
final class DeltaLocation {
  private static final Pattern URL =
      Pattern.compile("(?s)([A-Za-z][A-Za-z0-9+.-]*):(?://([^/]*))?(/.*)");

  private final ResolvingFileIo io;
  private final TableStore store;
  private final String path;
  private final @Nullable StoreUrl url;

  DeltaLocation(Location location, LoadContext context) {
    String given = location.afterScheme();
    if (given.isEmpty()) {
      throw new LoadException(
          ErrorCode.UNSUPPORTED_LOCATION,
          "delta: names no table; write its folder, as in delta:sales or delta:s3://bucket/sales");
    }
    io = new ResolvingFileIo(context);
    store = new TableStore(io, context);
    boolean fileUrl = Location.of(given).scheme().equals("file");
    url = FilePaths.isRemote(given) && !fileUrl ? StoreUrl.parse(Location.of(given)) : null;
    path = FilePaths.asFolder(io.adopt(fileUrl ? resolve(given) : given));
  }

  TableStore store() {
    return store;
  }

  /** Ends in a slash. */
  String path() {
    return path;
  }

  /** The last step of the path. */
  String name() {
    return FilePaths.lastStep(path);
  }

  /** The path of a file that the log names by a URI, which is absolute in a shallow clone. */
  String resolve(String uri) {
    Matcher absolute = URL.matcher(uri);
    if (!absolute.matches()) {
      String decoded = ServerUrl.decode(uri);
      if (!decoded.startsWith("/")) {
        return path + decoded;
      }
      return url == null ? decoded : url.withKey(decoded.substring(1)).canonical();
    }
    String scheme = absolute.group(1).toLowerCase(Locale.ROOT);
    String bucket = requireNonNullElse(absolute.group(2), "");
    String key = ServerUrl.decode(absolute.group(3));
    if (scheme.equals("file") && url == null) {
      // As in file:/C:/tables.
      return key.replaceFirst("^/(?=[A-Za-z]:/)", "");
    }
    boolean sameStore =
        url != null
            && kind(scheme).equals(kind(url.scheme()))
            && account(bucket).equals(account(url.bucket()));
    if (url != null && sameStore) {
      io.adopt(new StoreUrl(url.scheme(), bucket, "", url.query()).location().text());
      return new StoreUrl(url.scheme(), bucket, key.substring(1), "").canonical();
    }
    // A log must not choose a host to send credentials to, nor read this machine's files from afar.
    if (url == null && kind(scheme).matches("s3|gs") && bucket.matches("[\\w.-]+")) {
      return scheme + "://" + bucket + key;
    }
    throw new LoadException(
        ErrorCode.UNSUPPORTED_LOCATION,
        "%s has the file %s, which is not in the table's own store; name the table by a URL of the same form, or make a deep clone of it"
            .formatted(this, Texts.printable(Location.of(uri).toString())));
  }

  private static String kind(String scheme) {
    return switch (scheme) {
      case "s3a", "s3n" -> "s3";
      case "gcs" -> "gs";
      case "abfss" -> "abfs";
      default -> scheme;
    };
  }

  /** The host in one of Azure's long URLs; empty for a plain bucket. */
  private static String account(String bucket) {
    return bucket.contains("@") || bucket.contains(".core.")
        ? bucket.substring(bucket.indexOf('@') + 1)
        : "";
  }

  @Override
  public String toString() {
    return "Delta table " + Texts.printable(path.substring(0, path.length() - 1));
  }
}
