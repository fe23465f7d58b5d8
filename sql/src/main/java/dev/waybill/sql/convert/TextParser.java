package dev.waybill.sql.convert;

import dev.waybill.api.LoadContext;
import java.io.Serializable;
import java.util.List;

/** Reads one column's text into its type, in the spellings that SQL does not read. Thread-safe. */
public interface TextParser extends Serializable {
  /** Starts the result for a refused text. The whole reason follows, the text included. */
  String REFUSED = "!";

  /**
   * Whether canonical text, such as {@code 1.500}, has its usual meaning, so that SQL may read it.
   */
  boolean readsCanonicalAsIs();

  /** For each text, its value's canonical text, the empty string for NULL, or {@link #REFUSED}. */
  List<String> parse(List<String> texts, LoadContext context);
}
