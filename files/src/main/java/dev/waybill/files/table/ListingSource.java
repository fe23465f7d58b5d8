package dev.waybill.files.table;

import dev.waybill.api.source.Source;
import java.util.List;

/** A source that can name its tables' files, so that a lake can take them over without a copy. */
public interface ListingSource extends Source {
  /** Each of the {@link #tables}, whole. */
  List<ListedTable> listed();
}
