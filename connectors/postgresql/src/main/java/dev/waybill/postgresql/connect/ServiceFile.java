package dev.waybill.postgresql.connect;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads libpq's {@code pg_service.conf}. */
final class ServiceFile {
  private ServiceFile() {}

  /** The parameters of a service, from the user's file or else the system's. */
  static Map<String, String> read(String service, Map<String, String> environment, Path home) {
    List<Path> files = new ArrayList<>();
    String own = environment.get("PGSERVICEFILE");
    files.add(own == null ? home.resolve(".pg_service.conf") : Path.of(own));
    String system = environment.get("PGSYSCONFDIR");
    if (system != null) {
      files.add(Path.of(system, "pg_service.conf"));
    }
    for (Path file : files) {
      Map<String, String> parameters = Files.exists(file) ? section(file, service) : null;
      if (parameters != null) {
        return parameters;
      }
    }
    throw new LoadException(
        ErrorCode.UNSUPPORTED_LOCATION,
        "%s has no service %s; name its file in PGSERVICEFILE, or remove service from the URL and unset PGSERVICE"
            .formatted(Texts.quote(files.get(0).toString()), Texts.quote(service)));
  }

  private static @Nullable Map<String, String> section(Path file, String service) {
    List<String> lines;
    try {
      lines = Files.readAllLines(file).stream().map(String::strip).toList();
    } catch (IOException e) {
      throw LoadException.ofFile(
          ErrorCode.UNSUPPORTED_LOCATION, "cannot read " + Texts.quote(file.toString()), e);
    }
    int heading = lines.indexOf("[" + service + "]");
    if (heading < 0) {
      return null;
    }
    Map<String, String> parameters = new LinkedHashMap<>();
    for (int i = heading + 1; i < lines.size() && !lines.get(i).startsWith("["); i++) {
      if (lines.get(i).isEmpty() || lines.get(i).startsWith("#")) {
        continue;
      }
      String[] setting = lines.get(i).split("=", 2);
      if (setting.length < 2 || !setting[0].matches("\\w+") || setting[0].equals("service")) {
        throw new LoadException(
            ErrorCode.UNSUPPORTED_LOCATION,
            "%s line %s is not supported; write PARAMETER=VALUE, and name no other service"
                .formatted(Texts.quote(file.toString()), i + 1));
      }
      parameters.putIfAbsent(setting[0], setting[1]);
    }
    return parameters;
  }
}
