package dev.waybill.files.format.json.value;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.Texts;
import java.util.regex.Pattern;

/** Text that is no record, or one that no table can hold. */
public final class BadRecordException extends Exception {
  /** Where Jackson's messages turn to its own settings and locations. */
  private static final Pattern ASIDE =
      Pattern.compile(
          "(?s)(:? *\\((for |start marker|not recognized|consider|enable)|: enable"
              + "|: was expecting \\(JSON|: expected a valid value).*");

  private static final int LONGEST_DETAIL = 160;

  /** What is wrong with the text. */
  public enum Fault {
    SYNTAX,
    /** The text ends inside a value. */
    UNFINISHED,
    /** The text is JSON, so that what follows it is not in doubt. */
    CONTENT
  }

  private final Fault fault;
  private final ErrorCode code;
  private final String reason;
  private final int linesBefore;

  private BadRecordException(Fault fault, ErrorCode code, String reason, int linesBefore) {
    super(reason, null, false, false);
    this.fault = fault;
    this.code = code;
    this.reason = reason;
    this.linesBefore = linesBefore;
  }

  public static BadRecordException ofContent(ErrorCode code, String reason) {
    return new BadRecordException(Fault.CONTENT, code, reason, 0);
  }

  static BadRecordException ofSyntax(JsonProcessingException e) {
    JsonLocation location = e.getLocation();
    int linesBefore = location == null ? 0 : Math.max(0, location.getLineNr() - 1);
    String message = String.valueOf(e.getOriginalMessage());
    if (e instanceof JsonEOFException || message.startsWith("Unexpected end-of-input")) {
      return new BadRecordException(
          Fault.UNFINISHED, ErrorCode.MALFORMED_INPUT, "the record is not finished", linesBefore);
    }
    String detail = Texts.shorten(ASIDE.matcher(message).replaceFirst(""), LONGEST_DETAIL);
    return new BadRecordException(
        Fault.SYNTAX,
        ErrorCode.MALFORMED_INPUT,
        "not valid JSON: "
            + Character.toLowerCase(detail.charAt(0))
            + Texts.printable(detail.substring(1)),
        linesBefore);
  }

  public Fault fault() {
    return fault;
  }

  public ErrorCode code() {
    return code;
  }

  /** The cause, with no remedy: that depends on where the text came from. */
  public String reason() {
    return reason;
  }

  /** How many lines of the text come before the one at fault. */
  public int linesBefore() {
    return linesBefore;
  }
}
