package dev.waybill.motherduck.service;

import static dev.waybill.sql.DuckDbSql.enclose;
import static dev.waybill.sql.DuckDbSql.literal;

import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.type.DataType;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Properties;

/** {@code md:}, through a DuckDB with MotherDuck's extension. Rows travel as Parquet files. */
public final class NativeRoute implements ServiceRoute {
  private static final long LARGEST_UPLOAD = 256 << 20;
  private static final long LEAST_CLIENT_MEMORY = 128 << 20;

  @Override
  public Connection connect(ServiceAddress address, Dialer dialer) throws SQLException {
    Properties settings = new Properties();
    settings.setProperty(ServiceAddress.TOKEN, address.token());
    settings.setProperty("custom_user_agent", "waybill");
    return dialer.connect("jdbc:duckdb:md:", settings);
  }

  @Override
  public void prepare(ServiceConnection service, String database, LoadContext context) {
    service.execute(
        "SET memory_limit = '%sB'".formatted(Math.max(LEAST_CLIENT_MEMORY, context.memory() / 4)));
    // The default follows the machine's locale.
    service.execute("SET Calendar = 'gregorian'");
    if (database.isEmpty() || service.findDatabase(database) != null) {
      return;
    }
    try {
      // The account's workspace lists only the databases that its user has not detached.
      service.execute("ATTACH " + literal("md:" + database));
    } catch (LoadException e) {
      if (!e.getMessage().contains("no database/share named")) {
        throw e;
      }
    }
  }

  @Override
  public long uploadBytes(LoadContext context) {
    return Math.min(LARGEST_UPLOAD, Math.min(context.memory() / 16, context.budget().limit() / 4));
  }

  @Override
  public void upload(
      DuckDb local, String rows, List<DataType> types, ServiceConnection service, String table) {
    try (ScratchFile file = new ScratchFile(local.context())) {
      local.execute(write(rows, types, file.path()));
      file.count();
      service.execute("INSERT INTO %s %s".formatted(table, read(types, file.path())));
    }
  }

  @Override
  public String download(ServiceConnection service, String rows, List<DataType> types, Path file) {
    service.execute(write(rows, types, file));
    return read(types, file);
  }

  private static String write(String rows, List<DataType> types, Path file) {
    return "COPY (%s) TO %s (FORMAT parquet, COMPRESSION snappy)"
        .formatted(
            TransportTypes.select(
                types,
                (value, type) -> TransportTypes.cast(value, TransportTypes.inParquet(type)),
                enclose(rows)),
            literal(file.toString()));
  }

  private static String read(List<DataType> types, Path file) {
    return TransportTypes.select(
        types,
        TransportTypes::cast,
        "read_parquet(%s, hive_partitioning = false)".formatted(DuckDbSql.fileLiteral(file)));
  }
}
