package dev.waybill.engine.cluster;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;

/** The bytes of jobs and results. Both ends run the very same jars. */
final class JobSerializer {
  /** Stands for a charset, which cannot be serialised. */
  private record CharsetName(String name) implements Serializable {}

  /** What results are made of. The other libraries on the driver's class path stay out of reach. */
  private static final ObjectInputFilter RESULTS =
      ObjectInputFilter.Config.createFilter(
          "dev.waybill.**;org.apache.iceberg.**;java.lang.*;java.math.*;java.time.*;java.util.*;!*");

  private JobSerializer() {}

  static byte[] write(Serializable value) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new Output(bytes)) {
      out.writeObject(value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  static Job readJob(byte[] bytes) {
    return (Job) read(bytes, null);
  }

  static Object readResult(byte[] bytes) {
    return read(bytes, RESULTS);
  }

  private static Object read(byte[] bytes, @Nullable ObjectInputFilter filter) {
    try (ObjectInputStream in = new Input(bytes)) {
      if (filter != null) {
        in.setObjectInputFilter(filter);
      }
      return in.readObject();
    } catch (IOException | ClassNotFoundException e) {
      throw new IllegalStateException("the driver and the executors differ in their jars", e);
    }
  }

  private static final class Output extends ObjectOutputStream {
    Output(ByteArrayOutputStream bytes) throws IOException {
      super(bytes);
      enableReplaceObject(true);
    }

    @Override
    protected Object replaceObject(Object value) {
      return value instanceof Charset charset ? new CharsetName(charset.name()) : value;
    }
  }

  private static final class Input extends ObjectInputStream {
    Input(byte[] bytes) throws IOException {
      super(new ByteArrayInputStream(bytes));
      enableResolveObject(true);
    }

    @Override
    protected Object resolveObject(Object value) {
      return value instanceof CharsetName charset ? Charset.forName(charset.name()) : value;
    }
  }
}
