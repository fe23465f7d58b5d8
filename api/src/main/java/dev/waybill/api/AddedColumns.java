package dev.waybill.api;

/** The columns in which a table keeps what became of its rows. Each holds an instant. */
public final class AddedColumns {
  /** When a load found the row gone from the source; NULL while it is there. */
  public static final String DELETED_AT = "_deleted_at";

  /** When a load found this version of the row. */
  public static final String VALID_FROM = "_valid_from";

  /** When a load found it changed or gone; NULL while it is current. */
  public static final String VALID_TO = "_valid_to";

  private AddedColumns() {}
}
