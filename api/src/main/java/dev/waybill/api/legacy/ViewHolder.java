package dev.waybill.api.legacy;

import dev.waybill.api.Mode;
import dev.waybill.api.TableName;
import dev.waybill.api.source.View;

/** A target that can hold a {@link View}. */
public interface ViewHolder extends OldTarget {
  /**
   * Adds a view to a transaction of this target, after its tables and the views that it reads.
   *
   * @param mode {@link Mode#CREATE} refuses an existing view, and the others replace it
   */
  void addView(OldTransaction transaction, TableName name, View view, Mode mode);
}
