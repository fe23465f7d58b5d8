package dev.waybill.files.format;

import dev.waybill.api.LoadContext;
import dev.waybill.api.options.FileOptions;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.Scan;
import java.util.List;

/** Reads files of one format as one table. */
public interface FileFormat {
  /**
   * Plans the reading of {@code files}, matching their columns by name. The scan has origins, whose
   * file indexes are positions in {@code files}. It need not apply the select list or condition.
   */
  Scan plan(List<InputFile> files, FileOptions options, ReadRequest request, LoadContext context);
}
