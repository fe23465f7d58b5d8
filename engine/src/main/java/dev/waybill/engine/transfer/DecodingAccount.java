package dev.waybill.engine.transfer;

import dev.waybill.api.batch.Batch;
import dev.waybill.api.source.EncodedScan;
import dev.waybill.api.target.WriteAccount;

/** Decodes an encoded row that a target refuses, so that it is named like any other. */
record DecodingAccount(EncodedScan scan, WriteAccount account) implements WriteAccount {
  @Override
  public void reject(Batch batch, int row, int column, String reason) {
    try (Batch values = scan.decode(batch, row)) {
      account.reject(values, 0, column, reason);
    }
  }

  @Override
  public void skip(String kind, long rows) {
    account.skip(kind, rows);
  }

  @Override
  public void notice(String notice) {
    account.notice(notice);
  }
}
