package dev.waybill.motherduck.service;

import dev.waybill.api.LoadContext;
import dev.waybill.api.type.DataType;
import dev.waybill.sql.DuckDb;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** One of the two ways to the service. They differ in how they connect and how rows travel. */
public interface ServiceRoute {
  Connection connect(ServiceAddress address, Dialer dialer) throws SQLException;

  /** Readies a new connection, and attaches the database if the route has to and it exists. */
  void prepare(ServiceConnection service, String database, LoadContext context);

  /** The size of the rows that one {@link #upload} takes. */
  long uploadBytes(LoadContext context);

  /**
   * Adds rows of the embedded DuckDB to a table of the service.
   *
   * @param rows a query with columns of these types, or of their {@link TransportTypes#inParquet}
   *     forms
   */
  void upload(
      DuckDb local, String rows, List<DataType> types, ServiceConnection service, String table);

  /**
   * Brings rows of the service into a file.
   *
   * @param rows a query with columns of these types
   * @return the embedded DuckDB's query for them, as {@code c0}, {@code c1} and so on
   */
  String download(ServiceConnection service, String rows, List<DataType> types, Path file);
}
