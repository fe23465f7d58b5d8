package dev.waybill.files.format.excel;

import static java.nio.charset.StandardCharsets.UTF_8;
import static javax.xml.stream.XMLStreamConstants.CDATA;
import static javax.xml.stream.XMLStreamConstants.CHARACTERS;
import static javax.xml.stream.XMLStreamConstants.END_DOCUMENT;
import static javax.xml.stream.XMLStreamConstants.END_ELEMENT;
import static javax.xml.stream.XMLStreamConstants.START_ELEMENT;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import java.io.IOException;
import java.io.InputStream;
import java.util.HexFormat;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** A cursor in one part of a workbook. It ignores namespaces, in which Excel's dialects differ. */
final class Xml implements AutoCloseable {
  /** Excel itself stops at 32,767 characters a cell. */
  static final int LONGEST_TEXT = 16 << 20;

  private static final Pattern ESCAPE = Pattern.compile("_x([0-9A-Fa-f]{4})_");

  private final InputStream in;
  private final long size;
  private final String part;
  private final Archive archive;
  private final XMLStreamReader reader;
  private final StringBuilder text = new StringBuilder();
  private int depth;

  Xml(InputStream in, long size, String part, Archive archive) {
    this.in = in;
    this.size = size;
    this.part = part;
    this.archive = archive;
    XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
    // With no DTD no entity can grow, but each &amp; of a long sheet would count against these.
    factory.setProperty("jdk.xml.maxGeneralEntitySizeLimit", "0");
    factory.setProperty("jdk.xml.totalEntitySizeLimit", "0");
    try {
      reader = factory.createXMLStreamReader(in);
    } catch (XMLStreamException e) {
      throw malformed(e);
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
    return Objects.requireNonNullElse(reader.getAttributeValue(null, localName), absent);
  }

  boolean flag(String localName) {
    String value = attribute(localName, "");
    return value.equals("1") || value.equals("true");
  }

  int number(String localName, int absent) {
    String value = reader.getAttributeValue(null, localName);
    try {
      return value == null ? absent : Integer.parseInt(value);
    } catch (NumberFormatException e) {
      throw archive.damaged(Texts.quote(value) + " stands where a number should", e);
    }
  }

  /** Reads the current element to its end, and returns its text. */
  String text() {
    text.setLength(0);
    appendText();
    return text.toString();
  }

  /** Reads a string that may be cut into styled runs, leaving out its pronunciation guides. */
  String richText() {
    text.setLength(0);
    appendRuns();
    return unescape(text.toString());
  }

  private void appendRuns() {
    int parent = depth;
    while (nextChild(parent)) {
      if (is("t")) {
        appendText();
      } else if (is("r")) {
        int run = depth;
        while (nextChild(run)) {
          if (is("t")) {
            appendText();
          }
        }
      }
    }
  }

  private void appendText() {
    int element = depth;
    while (depth >= element) {
      int event = next();
      if (event == CHARACTERS || event == CDATA) {
        text.append(reader.getTextCharacters(), reader.getTextStart(), reader.getTextLength());
        if (text.length() > LONGEST_TEXT) {
          throw new LoadException(
              ErrorCode.LIMIT_EXCEEDED,
              archive.name()
                  + ": a cell holds more than "
                  + Texts.count(LONGEST_TEXT, "character")
                  + "; export the sheet as CSV");
        }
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
    try {
      return Math.max(0, 1 - (double) in.available() / Math.min(size, Integer.MAX_VALUE));
    } catch (IOException e) {
      throw archive.failure(e);
    }
  }

  private int next() {
    try {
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

  private LoadException malformed(XMLStreamException e) {
    return archive.damaged(Texts.quote(part) + " is not well-formed XML", e);
  }

  @Override
  public void close() {
    try {
      in.close();
    } catch (IOException e) {
      throw archive.failure(e);
    }
  }
}
