package dev.waybill.api.legacy;

import java.io.Serializable;
import java.util.List;

/**
 * What one writer staged.
 *
 * @param rows the rows that it sent, less those it refused or reported as skipped
 * @param parts names of what it made, such as files, for the commit to publish
 */
public record OldReceipt(int writer, long rows, List<String> parts) implements Serializable {
  public static OldReceipt of(int writer, long rows) {
    return new OldReceipt(writer, rows, List.of());
  }
}
