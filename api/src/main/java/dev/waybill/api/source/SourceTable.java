package dev.waybill.api.source;

/** Rows that become one table: some files, a table of a database, or a query's result. */
public interface SourceTable {
  SourceName name();

  /** Decides columns, types and splits. Called again after {@link SampleMisledException}. */
  Scan plan(ReadRequest request);
}
