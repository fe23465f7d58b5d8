package dev.waybill.motherduck.service;

import static dev.waybill.sql.DuckDbSql.enclose;
import static dev.waybill.sql.DuckDbSql.literal;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.net.WatchedSockets;
import dev.waybill.api.type.DataType;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Properties;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/** {@code md+pg://}, which takes DuckDB's SQL over PostgreSQL's protocol. Rows travel as text. */
public final class EndpointRoute implements ServiceRoute {
  private static final long UPLOAD_BYTES = 1 << 20;
  private static final int LARGEST_RESULT_MEGABYTES = 32;

  /** What the driver calls the limit of a result, in its settings and in its error. */
  static final String RESULT_LIMIT = "maxResultBuffer";

  @Override
  public Connection connect(ServiceAddress address, Dialer dialer) throws SQLException {
    Properties settings = new Properties();
    settings.setProperty("user", "postgres");
    settings.setProperty("password", address.token());
    settings.setProperty("sslmode", "verify-full");
    settings.setProperty("gssEncMode", "disable");
    if (address.rootCertificate() == null || address.rootCertificate().equals("system")) {
      settings.setProperty("sslfactory", "org.postgresql.ssl.DefaultJavaSSLFactory");
    } else {
      settings.setProperty("sslrootcert", address.rootCertificate());
    }
    // Otherwise the driver would cut statements apart by PostgreSQL's rules for quoting.
    settings.setProperty("preferQueryMode", "simple");
    settings.setProperty(RESULT_LIMIT, LARGEST_RESULT_MEGABYTES + "M");
    settings.setProperty("tcpKeepAlive", "true");
    settings.setProperty("socketFactory", WatchedSockets.class.getName());
    // The account's default database: the one that is wanted may not exist yet.
    return dialer.connect("jdbc:postgresql://" + address.host() + "/md%3A", settings);
  }

  static LoadException resultTooLarge() {
    return new LoadException(
        ErrorCode.LIMIT_EXCEEDED,
        "the Postgres endpoint is read only up to %s MB of rows at a time; use md:DATABASE"
            .formatted(LARGEST_RESULT_MEGABYTES));
  }

  @Override
  public void prepare(ServiceConnection service, String database, LoadContext context) {}

  @Override
  public long uploadBytes(LoadContext context) {
    return UPLOAD_BYTES;
  }

  @Override
  public void upload(
      DuckDb local, String rows, List<DataType> types, ServiceConnection service, String table) {
    StringJoiner values = new StringJoiner(",", "(VALUES ", ")");
    local.forEach(
        TransportTypes.select(types, TransportTypes::toText, enclose(rows)),
        row -> {
          StringJoiner tuple = new StringJoiner(",", "(", ")");
          for (int column = 1; column <= types.size(); column++) {
            String text = row.getString(column);
            tuple.add(text == null ? "NULL" : literal(text));
          }
          values.add(tuple.toString());
        });
    service.execute(
        "INSERT INTO %s %s"
            .formatted(
                table, TransportTypes.select(types, TransportTypes::fromText, values.toString())));
  }

  @Override
  public String download(ServiceConnection service, String rows, List<DataType> types, Path file) {
    List<String> lines =
        service.query(
            "SELECT CAST(to_json([%s]) AS VARCHAR) FROM (%s)"
                .formatted(
                    TransportTypes.numbered(types.size()),
                    TransportTypes.select(types, TransportTypes::toText, enclose(rows))),
            row -> row.getString(1));
    try {
      Files.write(file, lines);
    } catch (IOException e) {
      throw LoadException.ofFile(ErrorCode.SOURCE_FAILED, "cannot write to the scratch folder", e);
    }
    String texts =
        "(SELECT %s FROM (SELECT CAST(json AS VARCHAR[]) AS texts FROM read_ndjson_objects(%s, hive_partitioning = false, maximum_object_size = %s)))"
            .formatted(
                IntStream.rangeClosed(1, types.size())
                    .mapToObj(i -> "texts[" + i + "]")
                    .collect(joining(", ")),
                DuckDbSql.fileLiteral(file),
                LARGEST_RESULT_MEGABYTES << 20);
    return TransportTypes.select(types, TransportTypes::fromText, texts);
  }
}
