package dev.waybill.files.format;

import dev.waybill.api.LoadContext;
import java.io.Serializable;

/** One version of a file, as another process finds it. */
public interface PortableFile extends Serializable {
  /** Fails if the file is not there, or no longer this version. */
  InputFile open(LoadContext context);
}
