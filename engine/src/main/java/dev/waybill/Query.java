package dev.waybill;

import dev.waybill.api.TableReport;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.type.Column;
import java.util.List;

/** Reads rows into the caller's code, with the exactness and the options of a {@link Load}. */
public final class Query {
  /** Takes the rows of a query, in order, on the thread that runs it. */
  public interface Receiver {
    /** Called once, before any batch. */
    void start(List<Column> columns);

    /** The batch is valid only during the call. */
    void accept(Batch batch);
  }

  private Query() {}

  /**
   * Reads what {@code load} would load, and writes nothing; its target and table play no part.
   *
   * <pre>{@code
   * Query.run(Load.from("shop.duckdb").withQuery("SELECT count(*) FROM orders"), receiver);
   * }</pre>
   *
   * @return the account of the rows, with the readers' notices
   */
  public static TableReport run(Load load, Receiver receiver) {
    return load.table("result").runInto(receiver).tables().get(0);
  }
}
