package dev.waybill.iceberg.io;

import dev.waybill.api.LoadException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.io.Decoder;
import org.apache.avro.io.Encoder;
import org.apache.iceberg.inmemory.InMemoryInputFile;
import org.apache.iceberg.io.InputFile;

/**
 * Copies a manifest with its partition values of the type {@code fixed} stored as {@code bytes}.
 * Iceberg's Java library (1.12) writes and reads them with a length, against the specification, and
 * so loses its place in the manifests of other writers.
 */
final class FixedAsBytes extends GenericDatumWriter<Object> {
  private static final String SIZE = "fixed-size";

  private FixedAsBytes(Schema stored) {
    super.setSchema(stored);
  }

  /** The manifest as the library can read it. */
  static InputFile readable(InputFile manifest) {
    return hasLengths(manifest) ? manifest : copy(manifest);
  }

  /** Whether it is from the Java library, and makes sense with a length before each value. */
  private static boolean hasLengths(InputFile manifest) {
    GenericDatumReader<Object> reader =
        new GenericDatumReader<>(null, null, new GenericData().setFastReaderEnabled(false)) {
          @Override
          public void setSchema(Schema stored) {
            super.setSchema(withBytes(stored));
          }

          @Override
          protected Object readBytes(Object old, Schema schema, Decoder in) throws IOException {
            ByteBuffer bytes = in.readBytes(null);
            if (schema.getObjectProp(SIZE) instanceof Integer size && size != bytes.remaining()) {
              throw new AvroRuntimeException("a value of another size");
            }
            return bytes;
          }
        };
    try (InputStream content = manifest.newStream();
        DataFileStream<Object> entries = new DataFileStream<>(content, reader)) {
      entries.forEach(entry -> {});
      return entries.getMeta("iceberg.schema") != null;
    } catch (LoadException e) {
      throw e;
    } catch (IOException | RuntimeException e) {
      return false;
    }
  }

  private static InputFile copy(InputFile manifest) {
    ByteArrayOutputStream copy = new ByteArrayOutputStream();
    try (InputStream content = manifest.newStream();
        DataFileStream<Object> entries = new DataFileStream<>(content, new GenericDatumReader<>());
        DataFileWriter<Object> writer =
            new DataFileWriter<>(new FixedAsBytes(entries.getSchema()))) {
      for (String key : entries.getMetaKeys()) {
        if (!DataFileWriter.isReservedMeta(key)) {
          writer.setMeta(key, entries.getMeta(key));
        }
      }
      writer.create(withBytes(entries.getSchema()), copy);
      for (Object entry : entries) {
        writer.append(entry);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new InMemoryInputFile(manifest.location(), copy.toByteArray());
  }

  private static Schema withBytes(Schema schema) {
    return switch (schema.getType()) {
      case FIXED ->
          isPlain(schema)
              ? SchemaBuilder.builder().bytesBuilder().prop(SIZE, schema.getFixedSize()).endBytes()
              : schema;
      case UNION ->
          Schema.createUnion(schema.getTypes().stream().map(FixedAsBytes::withBytes).toList());
      case RECORD ->
          Schema.createRecord(
              schema.getName(),
              null,
              schema.getNamespace(),
              false,
              schema.getFields().stream()
                  .map(field -> new Schema.Field(field, withBytes(field.schema())))
                  .toList());
      default -> schema;
    };
  }

  /** Decimals and UUIDs are read rightly. */
  private static boolean isPlain(Schema fixed) {
    return fixed.getProp("logicalType") == null;
  }

  /** The entries keep the stored schema; only the copy's header has the other. */
  @Override
  public void setSchema(Schema header) {}

  @Override
  protected void writeFixed(Schema schema, Object value, Encoder out) throws IOException {
    if (isPlain(schema)) {
      out.writeBytes(((GenericFixed) value).bytes());
    } else {
      super.writeFixed(schema, value, out);
    }
  }
}
