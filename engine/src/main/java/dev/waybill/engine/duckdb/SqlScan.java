package dev.waybill.engine.duckdb;

import dev.waybill.api.source.ReadAccount;
import dev.waybill.api.source.Scan;
import java.util.OptionalLong;

/** A scan that the embedded DuckDB can run, so that no row need enter the JVM. */
public interface SqlScan extends Scan {
  /** The BIGINT column that holds each row's origin, if the scan has {@link #origins}. */
  String ORIGIN = "_waybill_origin";

  /** The column that holds each row's raw text, if the scan has it and the load keeps it. */
  String RAW_TEXT = "_waybill_raw_text";

  /**
   * Readies what the query reads, and returns a SELECT of the columns, followed by {@link #ORIGIN}
   * and {@link #RAW_TEXT} where there are any. It is run once.
   */
  String open(ReadAccount account);

  /** The number of rows, if the source states it. The engine checks it against those it got. */
  default OptionalLong rowCount() {
    return OptionalLong.empty();
  }

  /** The bytes of a typical row in the widest part of the input, if the source can tell. */
  default OptionalLong rowBytes() {
    return OptionalLong.empty();
  }
}
