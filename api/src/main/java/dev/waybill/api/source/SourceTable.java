package dev.waybill.api.source;

/** Rows that become one table: some files, a table of a database, or a query's result. */
public interface SourceTable {
  SourceName name();

  /**
   * The same table, from which rows below a bound may be left out. The engine drops any that come.
   */
  default SourceTable from(LowerBound bound) {
    return this;
  }

  /** Decides columns, types and splits. Called again after {@link SampleMisledException}. */
  Scan plan(ReadRequest request);
}
