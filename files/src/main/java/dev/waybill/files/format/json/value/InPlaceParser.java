package dev.waybill.files.format.json.value;

import com.fasterxml.jackson.core.ErrorReportConfiguration;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.core.io.ContentReference;
import com.fasterxml.jackson.core.io.IOContext;
import com.fasterxml.jackson.core.json.JsonReadContext;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.core.json.UTF8StreamJsonParser;
import com.fasterxml.jackson.core.sym.ByteQuadsCanonicalizer;
import com.fasterxml.jackson.core.util.BufferRecycler;
import dev.waybill.api.batch.JsonSyntax;
import dev.waybill.api.batch.Utf8Builder;
import dev.waybill.files.format.Bytes;
import java.io.IOException;

/**
 * Jackson's parser, for values that stay where they are. It tells its offsets without making
 * objects, leaves strings in UTF-8, and serves one range of a text after another. Not thread-safe.
 */
final class InPlaceParser extends UTF8StreamJsonParser {
  /** Python and others write NaN and Infinity. */
  static final JsonFactory JSON =
      JsonSyntax.factory()
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          .build();

  private static final long ONES = Bytes.pattern(1);

  private final JsonReadContext root = _parsingContext;

  /** Takes valid UTF-8 with {@link Bytes#SLACK} bytes after it. */
  InPlaceParser(byte[] text) {
    super(
        new IOContext(
            JSON.streamReadConstraints(),
            StreamWriteConstraints.defaults(),
            ErrorReportConfiguration.defaults(),
            new BufferRecycler(),
            ContentReference.unknown(),
            false),
        JSON.getParserFeatures(),
        null,
        null,
        ByteQuadsCanonicalizer.createRoot().makeChild(JSON.getFactoryFeatures()),
        text,
        0,
        0,
        0,
        false);
  }

  /** Starts afresh on a range, even after an error. */
  void moveTo(int from, int to) {
    _inputPtr = from;
    _inputEnd = to;
    _currInputRow = 1;
    _parsingContext = root;
    _currToken = null;
    _tokenIncomplete = false;
  }

  /** Jackson calls this at the end of each range. Nothing here needs to be given back. */
  @Override
  public void close() {}

  boolean isAtEnd() {
    return _inputPtr == _inputEnd;
  }

  /** The index of the current value's first byte. */
  int start() {
    return (int) _tokenInputTotal - 1;
  }

  /** The index after the current word, or after a string that has been passed. */
  int end() {
    return _inputPtr;
  }

  /** The index after the current number. Outside brackets, Jackson has read the space after it. */
  int endOfNumber() throws IOException {
    return _parsingContext == root ? start() + getTextLength() : _inputPtr;
  }

  /** Whether the current number has an exponent, or is NaN or an infinity. */
  boolean hasLetter() {
    return _expLength > 0 || _numberIsNaN;
  }

  /** Passes the current string if there is nothing in it to decode or refuse. */
  boolean passPlainString() {
    int end = endOfPlainText();
    if (end == _inputEnd || _inputBuffer[end] != '"') {
      return false;
    }
    _inputPtr = end + 1;
    _tokenIncomplete = false;
    return true;
  }

  /**
   * Passes the current string, and appends its content.
   *
   * @return the first surrogate that lacks its other half; 0 if there is none
   */
  char decodeString(Utf8Builder content) throws IOException {
    char half = 0;
    while (true) {
      int end = endOfPlainText();
      content.append(_inputBuffer, _inputPtr, end);
      _inputPtr = end;
      if (!passBackslash()) {
        _skipString();
        return half;
      }
      char unit = _decodeEscaped();
      int point = unit;
      if (Character.isSurrogate(unit)) {
        char low = passBackslash() ? _decodeEscaped() : 0;
        if (Character.isSurrogatePair(unit, low)) {
          point = Character.toCodePoint(unit, low);
        } else if (half == 0) {
          half = unit;
        }
      }
      append(point, content);
    }
  }

  private boolean passBackslash() {
    boolean found = _inputPtr < _inputEnd && _inputBuffer[_inputPtr] == '\\';
    _inputPtr += found ? 1 : 0;
    return found;
  }

  private static void append(int point, Utf8Builder content) {
    int following = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
    content.put(following == 0 ? point : (0xFF80 >> following) | (point >> (6 * following)));
    for (int i = following - 1; i >= 0; i--) {
      content.put(0x80 | ((point >> (6 * i)) & 0x3F));
    }
  }

  /** The index of the next quote, backslash or control character, or the end of the range. */
  private int endOfPlainText() {
    for (int at = _inputPtr; ; at += Long.BYTES) {
      long word = Bytes.word(_inputBuffer, at);
      // Flipping one bit puts the quote next to the control characters, and the space above it.
      long below = (word ^ (ONES * 2)) - ONES * '!';
      long backslash = (word ^ (ONES * '\\')) - ONES;
      long found = (below | backslash) & ~word & Bytes.HIGH_BITS;
      if (found != 0 || at >= _inputEnd) {
        return Math.min(_inputEnd, at + (Long.numberOfTrailingZeros(found) >>> 3));
      }
    }
  }
}
