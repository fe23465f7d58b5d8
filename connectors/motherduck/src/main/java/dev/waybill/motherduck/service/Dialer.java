package dev.waybill.motherduck.service;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;

/** Opens a JDBC connection. Tests put a local database in the service's place here. */
public interface Dialer {
  Connection connect(String url, Properties settings) throws SQLException;
}
