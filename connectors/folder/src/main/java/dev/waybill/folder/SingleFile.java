package dev.waybill.folder;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.Mode;
import dev.waybill.api.TableName;
import dev.waybill.api.target.ExistingTable;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.TableRequest;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One file as a target, wherever it is. */
abstract class SingleFile implements StoredFiles {
  final String shown;
  final Encoding encoding;
  private final Mode mode;

  SingleFile(String shown, Encoding encoding, Mode mode) {
    this.shown = shown;
    this.encoding = encoding;
    this.mode = mode;
  }

  /** Without folders. */
  abstract String fileName();

  @Override
  public TableName onlyTable() {
    return new TableName(null, fileName().replaceFirst("(?i)(?<=.)\\.\\w+(\\.gz|\\.zst)?$", ""));
  }

  @Override
  public boolean replacesColumns() {
    return true;
  }

  @Override
  public @Nullable ExistingTable describe(TableName name) {
    Location found = locate(name);
    if (found != null && mode != Mode.REPLACE) {
      throw new LoadException(
          ErrorCode.TABLE_EXISTS,
          "%s already exists%s; use --mode replace to exchange it, or load into a folder, as in --to exports/, where --mode append adds files"
              .formatted(
                  shown, mode == Mode.APPEND ? ", and a single file takes no more rows" : ""));
    }
    return found == null ? null : new ExistingTable(name, List.of());
  }

  @Override
  public TablePlan plan(TableRequest request) {
    return stored(request).plan(request, encoding, List.of());
  }

  StoredTable stored(TableRequest request) {
    return StoredTable.of(request, encoding, List.of());
  }

  @Override
  public void close() {}
}
