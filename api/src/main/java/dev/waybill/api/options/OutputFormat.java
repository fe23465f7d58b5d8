package dev.waybill.api.options;

/** The format of an output that has no name to tell it by, such as standard output. */
public enum OutputFormat {
  CSV("csv"),
  TSV("tsv"),
  JSONL("jsonl"),
  PARQUET("parquet"),
  /** Arrow IPC as a stream, which a reader takes from a pipe. */
  ARROW("arrows"),
  /** Arrow IPC as a file, in which a reader must seek. */
  FEATHER("feather"),
  XLSX("xlsx");

  private final String extension;

  OutputFormat(String extension) {
    this.extension = extension;
  }

  /** What ends the name of a file in this format, without the dot. */
  public String extension() {
    return extension;
  }

  public boolean isText() {
    return this == CSV || this == TSV || this == JSONL;
  }
}
