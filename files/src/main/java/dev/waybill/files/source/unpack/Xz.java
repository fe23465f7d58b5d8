package dev.waybill.files.source.unpack;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.files.format.EachFile;
import java.io.IOException;
import java.io.InputStream;
import org.tukaani.xz.BasicArrayCache;
import org.tukaani.xz.MemoryLimitException;
import org.tukaani.xz.XZInputStream;

/** Unpacks xz, whose files choose how much memory that takes. */
final class Xz {
  private Xz() {}

  static InputStream open(InputStream stored, String name, LoadContext context) throws IOException {
    // Half of the memory serves all the files that are looked at together.
    int shares = 2 * EachFile.atOnce(context);
    long limit = Math.min(context.memory(), Runtime.getRuntime().maxMemory()) / shares;
    // A file is opened several times, and even a tiny one may ask for a large dictionary.
    InputStream content =
        new XZInputStream(
            stored, (int) Math.min(Integer.MAX_VALUE, limit >> 10), BasicArrayCache.getInstance());
    return new ObservedStream(content) {
      @Override
      void passed(int count) {}

      @Override
      void failed(IOException failure) {
        if (failure instanceof MemoryLimitException needs) {
          throw tooLarge(name, (long) needs.getMemoryNeeded() << 10, shares);
        }
      }
    };
  }

  private static LoadException tooLarge(String name, long needed, int shares) {
    long megabytes = ((needed * shares) >> 20) + 1;
    return new LoadException(
        ErrorCode.LIMIT_EXCEEDED,
        "%s takes %s of memory to unpack, which is more than one file may have; %sunpack it first with xz -d"
            .formatted(
                Texts.printable(name),
                Texts.size(needed),
                megabytes << 20 <= Runtime.getRuntime().maxMemory()
                    ? "add --memory " + megabytes + "MB, or "
                    : ""));
  }
}
