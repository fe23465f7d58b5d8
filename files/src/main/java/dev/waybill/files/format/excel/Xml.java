package dev.waybill.files.format.excel;

import static java.nio.charset.StandardCharsets.UTF_8;
import static javax.xml.stream.XMLStreamConstants.CDATA;
import static javax.xml.stream.XMLStreamConstants.CHARACTERS;
import static javax.xml.stream.XMLStreamConstants.END_DOCUMENT;
import static javax.xml.stream.XMLStreamConstants.END_ELEMENT;
import static javax.xml.stream.XMLStreamConstants.START_ELEMENT;

import com.fasterxml.aalto.stax.InputFactoryImpl;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.batch.Utf8Builder;
import java.io.FilterInputStream;
import java.io.IOException;
import java.util.HexFormat;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.codehaus.stax2.XMLInputFactory2;
import org.jspecify.annotations.Nullable;

/** A cursor in one part of a workbook. It ignores namespaces, in which Excel's dialects differ. */
final class Xml implements AutoCloseable {
  /** Excel itself stops at 32,767 characters a cell. */
  static final int LONGEST_TEXT = 16 << 20;

  private static final Pattern ESCAPE = Pattern.compile("_x([0-9A-Fa-f]{4})_");

  /** The parser holds a whole text, tag or comment at once, so it is given no more for one. */
  private static final int LONGEST_EVENT_BYTES = 4 * LONGEST_TEXT;

  private final PartStream in;
  private final String part;
  private final Archive archive;
  private final XMLStreamReader reader;
  private final boolean expectsUtf8;
  private int depth;
  private int eventBytes;
  private int characters;

  Xml(PartStream in, String part, Archive archive) {
    this.in = in;
    this.part = part;
    this.archive = archive;
    // Aalto never reads a DTD: no entity can grow or name a file, and one that is used is an error.
    XMLInputFactory factory = new InputFactoryImpl();
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    factory.setProperty(XMLInputFactory2.P_LAZY_PARSING, false);
    try {
      reader = factory.createXMLStreamReader(new GuardedInput());
    } catch (XMLStreamException e) {
      throw malformed(e);
    }
    expectsUtf8 = UTF_8.name().equals(reader.getEncoding());
    requireItsEncoding();
  }

  /** Aalto would make up characters for some sequences that are no UTF-8. */
  private void requireItsEncoding() {
    if (expectsUtf8 && !in.isUtf8()) {
      throw malformed(null);
    }
  }

  private final class GuardedInput extends FilterInputStream {
    GuardedInput() {
      super(Xml.this.in);
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      int count = super.read(into, offset, length);
      requireItsEncoding();
      eventBytes += count;
      if (eventBytes > LONGEST_EVENT_BYTES) {
        throw tooLong();
      }
      return count;
    }
  }

  /** Moves to the start of the next element, at any depth; false at the end of the part. */
  boolean nextElement() {
    int event;
    do {
      event = next();
    } while (event != START_ELEMENT && event != END_DOCUMENT);
    return event == START_ELEMENT;
  }

  /** How many elements are open; at the start of one, it counts too. */
  int depth() {
    return depth;
  }

  /** Moves to the next child of the element at {@code parentDepth}; false at that element's end. */
  boolean nextChild(int parentDepth) {
    while (depth >= parentDepth) {
      if (next() == START_ELEMENT && depth == parentDepth + 1) {
        return true;
      }
    }
    return false;
  }

  boolean is(String localName) {
    return reader.getLocalName().equals(localName);
  }

  String attribute(String localName, String absent) {
    return Objects.requireNonNullElse(attribute(localName), absent);
  }

  private @Nullable String attribute(String localName) {
    for (int i = 0; i < attributeCount(); i++) {
      if (attributeName(i).equals(localName)) {
        return attributeValue(i);
      }
    }
    return null;
  }

  int attributeCount() {
    return reader.getAttributeCount();
  }

  String attributeName(int index) {
    return reader.getAttributeLocalName(index);
  }

  String attributeValue(int index) {
    return reader.getAttributeValue(index);
  }

  boolean flag(String localName) {
    String value = attribute(localName, "");
    return value.equals("1") || value.equals("true");
  }

  int number(String localName, int absent) {
    String value = attribute(localName);
    return value == null ? absent : toNumber(value, absent);
  }

  /** Some programs write an attribute empty, where others leave it out. */
  int toNumber(String value, int absent) {
    try {
      return value.isEmpty() ? absent : Integer.parseInt(value);
    } catch (NumberFormatException e) {
      throw archive.damaged(Texts.quote(value) + " stands where a number should", e);
    }
  }

  /** Reads the current element to its end, and appends its text. */
  void readText(Utf8Builder text) {
    characters = 0;
    appendText(text);
  }

  /** The same for a string that may be cut into styled runs, less its pronunciation guides. */
  void readRichText(Utf8Builder text) {
    characters = 0;
    int start = text.length();
    int parent = depth;
    while (nextChild(parent)) {
      if (is("t")) {
        appendText(text);
      } else if (is("r")) {
        int run = depth;
        while (nextChild(run)) {
          if (is("t")) {
            appendText(text);
          }
        }
      }
    }
    unescape(text, start);
  }

  private void appendText(Utf8Builder text) {
    int element = depth;
    while (depth >= element) {
      int event = next();
      if (event == CHARACTERS || event == CDATA) {
        int length = reader.getTextLength();
        characters += length;
        if (characters > LONGEST_TEXT) {
          throw tooLong();
        }
        text.append(reader.getTextCharacters(), reader.getTextStart(), length);
      }
    }
  }

  private LoadException tooLong() {
    return new LoadException(
        ErrorCode.LIMIT_EXCEEDED,
        archive.name()
            + ": a cell holds more than "
            + Texts.count(LONGEST_TEXT, "character")
            + "; export the sheet as CSV");
  }

  /** Unescapes the end of a text, from a position on. */
  static void unescape(Utf8Builder text, int from) {
    byte[] bytes = text.bytes();
    for (int i = from, last = text.length() - 1; i < last; i++) {
      if (bytes[i] == '_' && bytes[i + 1] == 'x') {
        text.append(unescape(text.take(from)));
        return;
      }
    }
  }

  /** Undoes {@code _x000D_}, which is how a workbook holds characters that XML cannot. */
  static String unescape(String escaped) {
    if (!escaped.contains("_x")) {
      return escaped;
    }
    String text =
        ESCAPE
            .matcher(escaped)
            .replaceAll(
                match ->
                    Matcher.quoteReplacement(
                        String.valueOf((char) HexFormat.fromHexDigits(match.group(1)))));
    // Half of a surrogate pair is no character, and only its escape can be kept.
    return UTF_8.newEncoder().canEncode(text) ? text : escaped;
  }

  /** How much of the part is behind the cursor, from 0 to 1. */
  double progress() {
    return in.progress();
  }

  private int next() {
    try {
      eventBytes = 0;
      int event = reader.next();
      if (event == START_ELEMENT) {
        depth++;
      } else if (event == END_ELEMENT) {
        depth--;
      }
      return event;
    } catch (XMLStreamException e) {
      throw malformed(e);
    }
  }

  private LoadException malformed(@Nullable XMLStreamException e) {
    return archive.damaged(Texts.quote(part) + " is not well-formed XML", e);
  }

  @Override
  public void close() {
    in.close();
  }
}
