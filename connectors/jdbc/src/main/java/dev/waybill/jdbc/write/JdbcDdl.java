package dev.waybill.jdbc.write;

import dev.waybill.api.TableName;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.type.DataType;
import dev.waybill.jdbc.session.JdbcDatabase;
import dev.waybill.jdbc.type.JdbcColumnType;
import dev.waybill.kit.sql.schema.DdlDialect;
import dev.waybill.kit.sql.schema.WantedColumn;

/** What a migration needs of a JDBC database, besides its DDL. */
public abstract class JdbcDdl extends DdlDialect {

  protected final JdbcDatabase database;
  private final TargetDialect dialect;

  protected JdbcDdl(TargetDialect dialect) {
    this.dialect = dialect;
    database = dialect.database();
  }

  /**
   * The type of a column.
   *
   * @param read the type in which its values come
   */
  protected abstract JdbcColumnType type(WantedColumn wanted, DataType read, TableRequest table);

  /**
   * The statement after which a session enforces no foreign key, so that tables can come in any
   * order.
   */
  protected abstract String ignoreForeignKeys();

  @Override
  public final boolean roundsWhatItStores() {
    return false;
  }

  @Override
  public final String quote(String name) {
    return database.quote(name);
  }

  @Override
  public final String literal(String text) {
    return database.literal(text);
  }

  @Override
  public final String table(TableName name) {
    return database.quote(name);
  }

  @Override
  public final int maxNameBytes() {
    return dialect.maxNameBytes();
  }

  @Override
  public final TableName localName(TableName name) {
    return dialect.localName(name);
  }
}
