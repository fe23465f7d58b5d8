package dev.waybill.jdbc.generic;

import dev.waybill.api.LoadContext;
import dev.waybill.api.Location;
import dev.waybill.jdbc.session.Database;
import dev.waybill.jdbc.session.Drivers;
import dev.waybill.jdbc.session.Session;
import java.sql.Connection;
import java.sql.SQLException;

/** A database that is known only by its driver. */
public final class GenericDatabase extends Database {
  private volatile String quoteMark = "\"";

  public GenericDatabase(Location location, LoadContext context) {
    super(location, context);
  }

  @Override
  protected Connection connect(Access access) throws SQLException {
    return Drivers.connect(location());
  }

  @Override
  protected void configure(Session session, Access access) throws SQLException {
    String mark = session.connection().getMetaData().getIdentifierQuoteString();
    if (mark != null && !mark.isBlank()) {
      quoteMark = mark;
    }
  }

  @Override
  public String quote(String name) {
    return quoteMark + name.replace(quoteMark, quoteMark + quoteMark) + quoteMark;
  }
}
