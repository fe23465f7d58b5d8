package dev.waybill.files.source;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.files.source.unpack.UnpackedFile;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Recognises what servers and Git send in a file's place while they report success. */
final class ErrorPage {
  private static final Pattern MARKUP =
      Pattern.compile(
          "(?i)(\357\273\277)?\\s*<(?:(?<xml>\\?xml\\s|error>)|!doctype\\s|!--|(html|head|body|title|meta|script|h1|div)[\\s>])");
  private static final Pattern CAUSE = Pattern.compile("(?i)<(?:title|code|h1)\\b[^>]*>([^<?]+)<");

  private static final String LFS_POINTER = "version https://git-lfs.github.com/spec/";

  private ErrorPage() {}

  static void refuse(UnpackedFile file) {
    if (file.start().startsWith(LFS_POINTER)) {
      throw new LoadException(
          ErrorCode.MALFORMED_INPUT,
          Texts.printable(file.name())
              + " is a Git LFS pointer, not the file that it stands for; fetch that with git lfs pull");
    }
    Matcher markup = MARKUP.matcher(file.start());
    if (!file.name().contains("://") || file.isInArchive() || !markup.lookingAt()) {
      return;
    }
    Matcher cause = CAUSE.matcher(file.start());
    throw new LoadException(
        ErrorCode.MALFORMED_INPUT,
        "%s is %s%s and holds no table; use the direct link to the file, and check that it needs no login and has not expired"
            .formatted(
                Texts.printable(file.name()),
                markup.group("xml") == null ? "a web page" : "an XML document",
                cause.find() ? " that says " + Texts.quote(cause.group(1).strip()) : ""));
  }
}
