package dev.waybill.files.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CharsetEncoder;
import java.nio.charset.CoderResult;

/**
 * Turns text of another charset into UTF-8. At bytes that the charset does not know, it ends with
 * one that UTF-8 does not know either, so that the check that all text goes through names the line.
 * A {@code Reader} would drop the text just before them.
 */
final class Transcoder extends InputStream {
  private static final int BUFFER = 16 << 10;
  private static final byte INVALID = (byte) 0xFF;

  private final InputStream in;
  private final CharsetDecoder decoder;
  private final CharsetEncoder encoder = UTF_8.newEncoder();
  private final ByteBuffer input = ByteBuffer.allocate(BUFFER);
  private final CharBuffer text = CharBuffer.allocate(2 * BUFFER);
  private final ByteBuffer output = ByteBuffer.allocate(6 * BUFFER + 1).limit(0);
  private boolean ended;

  Transcoder(InputStream in, Charset charset) {
    this.in = in;
    this.decoder = charset.newDecoder();
  }

  @Override
  public int read() throws IOException {
    return refill() ? output.get() & 0xFF : -1;
  }

  @Override
  public int read(byte[] buffer, int from, int length) throws IOException {
    if (length > 0 && !refill()) {
      return -1;
    }
    int count = Math.min(length, output.remaining());
    output.get(buffer, from, count);
    return count;
  }

  private boolean refill() throws IOException {
    while (!output.hasRemaining() && !ended) {
      int count = in.read(input.array(), input.position(), input.remaining());
      ended = count < 0;
      input.position(input.position() + Math.max(0, count)).flip();
      CoderResult decoded = decoder.decode(input, text, ended);
      if (ended && !decoded.isError()) {
        decoder.flush(text);
      }
      input.compact();
      CoderResult encoded = encoder.encode(text.flip(), output.clear(), ended);
      text.compact();
      if (decoded.isError() || encoded.isError()) {
        output.put(INVALID);
        ended = true;
      }
      output.flip();
    }
    return output.hasRemaining();
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
