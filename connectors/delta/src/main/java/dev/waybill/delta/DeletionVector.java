package dev.waybill.delta;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.files.table.DeletedPositions;
import dev.waybill.files.table.TableStore;
import dev.waybill.sql.DuckDb;
import io.delta.kernel.internal.actions.DeletionVectorDescriptor;
import io.delta.kernel.internal.deletionvectors.Base85Codec;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.OptionalLong;
import java.util.function.LongConsumer;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.buffer.ImmutableRoaringBitmap;

/**
 * The deleted rows of one data file, as Roaring bitmaps. Kernel's reader is not used, as it gives
 * them only as an array of all positions.
 *
 * @param path of the file that holds the bitmaps; null if they are inline
 * @param inline the bitmaps in Z85; empty if they are in a file
 */
record DeletionVector(
    String dataFile, @Nullable String path, String inline, int offset, int size, long cardinality)
    implements DeletedPositions {
  private static final int PORTABLE = 1681511377;
  private static final int NATIVE = 1681511376;

  static DeletionVector of(DeletionVectorDescriptor stated, String dataFile, DeltaLocation folder) {
    String path =
        switch (stated.getStorageType()) {
          case DeletionVectorDescriptor.INLINE_DV_MARKER -> null;
          case DeletionVectorDescriptor.PATH_DV_MARKER ->
              folder.resolve(stated.getPathOrInlineDv());
          default ->
              folder.path()
                  + stated.getAbsolutePath(LogFiles.ROOT).substring(LogFiles.ROOT.length() + 1);
        };
    return new DeletionVector(
        dataFile,
        path,
        path == null ? stated.getPathOrInlineDv() : "",
        stated.getOffset().orElse(0),
        stated.getSizeInBytes(),
        stated.getCardinality());
  }

  @Override
  public OptionalLong count() {
    return OptionalLong.of(cardinality);
  }

  @Override
  public void read(TableStore store, DuckDb duckDb, LongConsumer deleted) {
    if (cardinality == 0) {
      return;
    }
    long found;
    try {
      ByteBuffer bitmaps =
          path == null
              ? ByteBuffer.wrap(Base85Codec.decodeBytes(inline, size))
              : checked(store.read(path, offset, size + 2 * Integer.BYTES));
      found = report(bitmaps.order(ByteOrder.LITTLE_ENDIAN), deleted);
    } catch (LoadException e) {
      throw e;
    } catch (RuntimeException e) {
      throw damaged("it makes no sense");
    }
    if (found != cardinality) {
      throw damaged("it has %s in place of %s".formatted(Texts.count(found, "row"), cardinality));
    }
  }

  /** In a file, the size comes before the bitmaps, and their checksum after them. */
  private ByteBuffer checked(byte[] stored) {
    ByteBuffer all = ByteBuffer.wrap(stored);
    if (stored.length < size + 2 * Integer.BYTES || all.getInt() != size) {
      throw damaged("it has another size than the log says");
    }
    CRC32 checksum = new CRC32();
    checksum.update(stored, Integer.BYTES, size);
    if ((int) checksum.getValue() != all.getInt(Integer.BYTES + size)) {
      throw damaged("its checksum is wrong");
    }
    return all.slice(Integer.BYTES, size);
  }

  private long report(ByteBuffer bytes, LongConsumer deleted) {
    int format = bytes.getInt();
    if (format != PORTABLE && format != NATIVE) {
      throw damaged("its format is unknown");
    }
    long bitmaps = format == PORTABLE ? bytes.getLong() : bytes.getInt();
    long found = 0;
    for (long index = 0; index < bitmaps; index++) {
      // The high half of the positions, or the bitmap's size.
      int prefix = bytes.getInt();
      long high = (format == PORTABLE ? prefix : index) << Integer.SIZE;
      ImmutableRoaringBitmap bitmap = new ImmutableRoaringBitmap(bytes);
      bitmap.forEach((int low) -> deleted.accept(high | Integer.toUnsignedLong(low)));
      found += bitmap.getLongCardinality();
      bytes.position(bytes.position() + bitmap.serializedSizeInBytes());
    }
    return found;
  }

  private LoadException damaged(String cause) {
    return new LoadException(
        ErrorCode.MALFORMED_INPUT,
        Texts.printable(
            "the deletion vector of %s, in %s, is damaged (%s); put it back from a backup"
                .formatted(dataFile, requireNonNullElse(path, "the log"), cause)));
  }
}
