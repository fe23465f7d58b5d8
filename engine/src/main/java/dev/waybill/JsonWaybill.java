package dev.waybill;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.Waybill;
import dev.waybill.engine.history.WaybillFormat;

/** A waybill as one line of JSON, for programs. */
public final class JsonWaybill {
  private JsonWaybill() {}

  public static String of(Waybill waybill) {
    return WaybillFormat.of(waybill);
  }

  /** What stands in place of a waybill when the load has failed. */
  public static String ofFailure(ErrorCode code, String message) {
    return WaybillFormat.ofFailure(code, message);
  }
}
