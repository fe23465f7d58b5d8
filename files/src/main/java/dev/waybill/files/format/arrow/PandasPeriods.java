package dev.waybill.files.format.arrow;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.type.Column;

/** pandas stores a month or a quarter as its distance from 1970, which no reader would guess. */
public final class PandasPeriods {
  public static final String EXTENSION = "pandas.period";

  private PandasPeriods() {}

  /** Refuses a column of periods, unless the user has named the type that it is stored in. */
  public static void requireDeclared(String file, Column stored, ReadRequest request) {
    if (!stored.type().equals(request.declaredType(stored.name()))) {
      throw new LoadException(
          ErrorCode.UNSUPPORTED_TYPE,
          "%s, column %s: periods of pandas are stored as counts from 1970; write them with .dt.to_timestamp() or .astype(str), or load the counts with --type %s"
              .formatted(
                  Texts.printable(file),
                  Texts.quote(stored.name()),
                  Texts.quote(stored.name() + "=" + stored.type())));
    }
  }
}
