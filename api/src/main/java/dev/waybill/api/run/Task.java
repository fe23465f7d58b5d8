package dev.waybill.api.run;

import dev.waybill.api.LoadContext;
import java.io.Serializable;

/**
 * Work for another process, as plain data. It may be run several times, also at once, and only one
 * result is used.
 */
public interface Task<R extends Serializable> extends Serializable {
  R run(LoadContext context);
}
