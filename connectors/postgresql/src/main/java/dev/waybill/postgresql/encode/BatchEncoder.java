package dev.waybill.postgresql.encode;

import dev.waybill.api.batch.Batch;
import dev.waybill.api.target.WriteAccount;
import dev.waybill.postgresql.type.ValueRefusal;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** A batch that can be encoded, in part and more than once, without the rows that were refused. */
public final class BatchEncoder implements AutoCloseable {
  private final Batch batch;
  private final WriteAccount account;
  private final FieldEncoder[] fields;
  private final boolean binary;

  /** Null unless the rows are encoded already. */
  private @Nullable EncodedRows ready;

  /** Zero if the rows have to go one by one. */
  private int slotBytes;

  private final BitSet refused = new BitSet();

  BatchEncoder(Batch batch, WriteAccount account, FieldEncoder[] fields, boolean binary) {
    this.batch = batch;
    this.account = account;
    this.fields = fields;
    this.binary = binary;
    this.slotBytes = binary ? RowBlock.slotBytes(fields) : 0;
  }

  BatchEncoder(Batch batch, WriteAccount account, EncodedRows ready) {
    this(batch, account, new FieldEncoder[0], false);
    this.ready = ready;
  }

  public int count() {
    return batch.rowCount();
  }

  public long bytes() {
    return batch.bytes();
  }

  public WriteAccount account() {
    return account;
  }

  public boolean isRefused(int row) {
    return refused.get(row);
  }

  public int countRefused(int from, int to) {
    return refused.get(from, to).cardinality();
  }

  public void refuse(int row, int column, String reason) {
    account.reject(batch, row, column, reason);
    refused.set(row);
    slotBytes = 0;
  }

  /** Encodes rows until {@code to} or a full buffer, and returns the next row. */
  public int encode(int from, int to, CopyBuffer out) {
    int row = from;
    while (slotBytes > 0 && row < to && out.size() < CopyBuffer.FULL) {
      int encoded = RowBlock.encode(fields, slotBytes, row, to, out);
      slotBytes = encoded == 0 ? 0 : slotBytes;
      row += encoded;
    }
    for (; row < to && out.size() < CopyBuffer.FULL; row++) {
      if (!refused.get(row)) {
        encode(row, out);
      }
    }
    return row;
  }

  private void encode(int row, CopyBuffer out) {
    int start = out.size();
    int column = 0;
    try {
      if (ready != null) {
        ready.write(row, out);
      } else if (binary) {
        out.addShort(fields.length);
        for (; column < fields.length; column++) {
          FieldEncoder field = fields[column];
          if (field.isNull(row)) {
            out.addInt(-1);
          } else {
            field.write(row, out);
          }
        }
      } else {
        for (; column < fields.length; column++) {
          if (fields[column].isNull(row)) {
            out.addShort('\\' << 8 | 'N');
          } else {
            fields[column].write(row, out);
          }
          out.addByte(column + 1 < fields.length ? '\t' : '\n');
        }
      }
    } catch (ValueRefusal refusal) {
      out.truncate(start);
      refuse(row, column, String.valueOf(refusal.getMessage()));
    }
  }

  @Override
  public void close() {
    batch.close();
  }
}
