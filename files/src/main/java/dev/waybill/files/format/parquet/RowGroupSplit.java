package dev.waybill.files.format.parquet;

/**
 * Row groups of one file that follow each other.
 *
 * @param firstRow counted from 0
 * @param bytes of the chunks to fetch
 */
public record RowGroupSplit(
    ParquetFile file, int firstGroup, int endGroup, long firstRow, long rows, long bytes) {}
