package dev.waybill.api.target;

import java.io.Serializable;
import java.util.List;

/**
 * A split that is finished.
 *
 * @param files the connector's own descriptions of what was made, for the commit to publish
 */
public record Receipt(int split, long rows, List<? extends Serializable> files)
    implements Serializable {

  public static Receipt of(int split, long rows) {
    return new Receipt(split, rows, List.of());
  }
}
