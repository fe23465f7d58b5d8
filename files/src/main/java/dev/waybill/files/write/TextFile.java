package dev.waybill.files.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.files.format.Bytes;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Serializable;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CountDownLatch;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** A text file that a load has written or replaces, read to see what it holds. */
record TextFile(Path path, Compression compression) {
  private static final int BUFFER_BYTES = 1 << 18;

  enum Compression {
    NONE,
    GZIP,
    ZSTD;

    static Compression of(@Nullable String extension) {
      if (extension == null) {
        return NONE;
      }
      return extension.equalsIgnoreCase("gz") ? GZIP : ZSTD;
    }

    String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /**
   * @param longest the bytes of the longest record
   * @param hasBlankRecord whether one has nothing but delimiters and spaces
   */
  record Measure(long records, long longest, boolean hasBlankRecord) implements Serializable {}

  private InputStream open() throws IOException {
    return unpacked(Files.newInputStream(path));
  }

  private InputStream unpacked(InputStream stored) throws IOException {
    return switch (compression) {
      case NONE -> stored;
      case GZIP -> new GZIPInputStream(stored, BUFFER_BYTES);
      case ZSTD -> new ZstdInputStreamNoFinalizer(stored);
    };
  }

  /**
   * @param quoted whether a line break between double quotes is part of a value
   */
  Measure measure(boolean quoted) {
    return measure(quoted, new CountDownLatch(0));
  }

  /** The same for a file that is being written, until {@code written} says that it is whole. */
  Measure measure(boolean quoted, CountDownLatch written) {
    long[] marks = new long[BUFFER_BYTES / Bytes.BLOCK];
    long records = 0;
    long longest = 0;
    long start = 0;
    long position = 0;
    long lastFilled = -1;
    boolean hasBlankRecord = false;
    boolean inQuotes = false;
    byte[] buffer = new byte[BUFFER_BYTES + Bytes.SLACK];
    try (InputStream stored = new GrowingFile(path, written);
        InputStream in = unpacked(stored)) {
      for (int length; (length = in.read(buffer, 0, BUFFER_BYTES)) >= 0; ) {
        int blocks = (length + Bytes.BLOCK - 1) / Bytes.BLOCK;
        Bytes.mark(buffer, 0, blocks, quoted ? '"' : '\n', marks);
        for (int block = 0; block < blocks; block++) {
          for (long bits = marks[block]; bits != 0; bits &= bits - 1) {
            int i = block * Bytes.BLOCK + Long.numberOfTrailingZeros(bits);
            if (i >= length) {
              break;
            } else if (buffer[i] == '"' && quoted) {
              inQuotes = !inQuotes;
            } else if (buffer[i] == '\n' && !inQuotes) {
              records++;
              hasBlankRecord |= lastFilled(buffer, i, position, lastFilled) < start;
              longest = Math.max(longest, position + i + 1 - start);
              start = position + i + 1;
            }
          }
        }
        lastFilled = lastFilled(buffer, length, position, lastFilled);
        position += length;
      }
    } catch (IOException e) {
      throw unreadable(e);
    }
    // Another program's file may end without a line break.
    return new Measure(start < position ? records + 1 : records, longest, hasBlankRecord);
  }

  /**
   * The position in the file of the last byte before {@code end} that does not look blank.
   *
   * @param earlier the same for the bytes before this buffer
   */
  private static long lastFilled(byte[] buffer, int end, long bufferPosition, long earlier) {
    for (int i = end - 1; i >= 0; i--) {
      if (!CsvConvention.looksBlank(buffer[i])) {
        return bufferPosition + i;
      }
    }
    return earlier;
  }

  /**
   * Copies the members of JSON Lines, as they are spelled, into a CSV file beside it, once.
   * DuckDB's own JSON reader would round their numbers.
   */
  Path membersAsCsv(List<Column> columns) {
    Path csv = path.resolveSibling(path.getFileName() + ".members");
    if (Files.exists(csv)) {
      return csv;
    }
    JsonFactory factory =
        JsonFactory.builder()
            .streamReadConstraints(
                StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .maxNumberLength(Integer.MAX_VALUE)
                    .maxNameLength(Integer.MAX_VALUE)
                    .build())
            .build();
    try (BufferedReader lines = new BufferedReader(new InputStreamReader(open(), UTF_8));
        Writer out = Files.newBufferedWriter(csv)) {
      out.write(String.join(",", Collections.nCopies(columns.size(), "member")) + "\n");
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        try (JsonParser parser = factory.createParser(line.toCharArray())) {
          copyMembers(line, parser, columns, out);
        }
      }
    } catch (IOException e) {
      throw unreadable(e);
    }
    return csv;
  }

  private static void copyMembers(String line, JsonParser parser, List<Column> columns, Writer out)
      throws IOException {
    parser.nextToken();
    String name = parser.nextFieldName();
    for (int i = 0; i < columns.size(); i++) {
      if (columns.get(i).name().equals(name)) {
        String text = valueText(line, parser, columns.get(i).type());
        if (text != null) {
          out.append('"').append(text.replace("\"", "\"\"")).append('"');
        }
        name = parser.nextFieldName();
      }
      out.write(i == columns.size() - 1 ? '\n' : ',');
    }
  }

  private static @Nullable String valueText(String line, JsonParser parser, DataType type)
      throws IOException {
    JsonToken token = parser.nextToken();
    boolean isJson = type.kind() == TypeKind.JSON;
    if (token.isStructStart() || (isJson && token == JsonToken.VALUE_STRING)) {
      int start = (int) parser.currentTokenLocation().getCharOffset();
      parser.skipChildren().finishToken();
      return line.substring(start, (int) parser.currentLocation().getCharOffset());
    }
    return token == JsonToken.VALUE_NULL && !isJson ? null : parser.getText();
  }

  private LoadException unreadable(IOException cause) {
    return LoadException.ofFile(ErrorCode.TARGET_FAILED, "cannot read back " + path, cause);
  }
}
