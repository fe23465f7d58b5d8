package dev.waybill.files.format.excel;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.files.format.InputFile;
import org.jspecify.annotations.Nullable;

/** An open workbook of Excel 97 to 2003, which is held in memory. */
final class XlsWorkbook extends Workbook {
  // What it takes there is a few times its size.
  private static final int MEMORY_SHARE = 16;
  private static final int HEAP_SHARE = 6;

  /** The load's last one, as it is opened to be planned and again for each sheet that is read. */
  private static final class Last {
    private @Nullable InputFile file;
    private @Nullable XlsContent content;

    synchronized XlsContent of(InputFile wanted, LoadContext context) {
      if (content == null || !wanted.equals(file)) {
        content = null;
        content = new XlsContent(wanted, context);
        file = wanted;
      }
      return content;
    }
  }

  private final XlsContent content;

  XlsWorkbook(InputFile file, LoadContext context) {
    super(file.name());
    long most =
        Math.min(context.memory() / MEMORY_SHARE, Runtime.getRuntime().maxMemory() / HEAP_SHARE);
    if (file.local().toFile().length() > most) {
      throw new LoadException(
          ErrorCode.LIMIT_EXCEEDED,
          "%s: an .xls workbook of more than %s does not fit in memory; save it as .xlsx, or raise --memory"
              .formatted(file.name(), Texts.size(most)));
    }
    content = context.shared(Last.class, Last.class, Last::new).of(file, context);
    sheets.addAll(content.sheets);
    formats.addAll(content.formats);
    numbers = new NumberCells(content.countsFrom1904);
  }

  @Override
  SheetRows open(String part) {
    return requireNonNull(content.parts.get(Integer.parseInt(part))).rows(this, content.texts);
  }
}
