package dev.waybill.benchmarks.formats;

import dev.waybill.benchmarks.harness.Bench;
import dev.waybill.benchmarks.harness.Checksum;
import dev.waybill.benchmarks.harness.Input;
import dev.waybill.benchmarks.harness.Inputs;
import dev.waybill.benchmarks.harness.Job;
import dev.waybill.benchmarks.harness.Measurement;
import dev.waybill.benchmarks.harness.PlainJdbc;
import dev.waybill.benchmarks.harness.Shape;
import java.io.File;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.LocalDate;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;

/** Avro files into DuckDB, against Apache Avro only reading them. */
public record AvroJobs(Bench bench) {
  private static final Pattern AVRO_JARS =
      Pattern.compile(
          "(avro|jackson-(core|databind|annotations)|slf4j-(api|nop)|commons-(compress|io|lang3))-\\d.*");

  /** The baseline: decodes each record of a file, and keeps none. */
  public static final class Discard {
    private Discard() {}

    public static void main(String[] arguments) throws IOException {
      try (DataFileReader<GenericRecord> records =
          new DataFileReader<>(new File(arguments[0]), new GenericDatumReader<>())) {
        for (GenericRecord record = null; records.hasNext(); ) {
          record = records.next(record);
        }
      }
    }
  }

  public List<Job> jobs() {
    return List.of(job("large", bench.inputs()), job("small", bench.inputs().times(1.0 / 60)));
  }

  private Job job(String size, Inputs inputs) {
    Input.Maker avro =
        () -> inputs.cached(Shape.LINEITEM, ".avro", file -> write(inputs.parquet(), file));
    return Job.against(
        "Formats, " + size + ": Avro to DuckDB",
        bench.onDuckDb(avro, bench.loadDuckDb()),
        "Apache Avro reading it",
        () ->
            Measurement.of(
                PlainJdbc.java(
                    List.of(), avroJars(), Discard.class, avro.make().file().toString())),
        new Job.Mark.Ratio(1.5));
  }

  private static List<Path> avroJars() {
    return Pattern.compile(File.pathSeparator)
        .splitAsStream(System.getProperty("java.class.path"))
        .map(Path::of)
        .filter(jar -> AVRO_JARS.matcher(jar.getFileName().toString()).matches())
        .toList();
  }

  /** With deflate and every column nullable, as databases export them. */
  private static Checksum write(Input parquet, Path file) throws IOException, SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery("FROM " + parquet.literal());
        DataFileWriter<GenericRecord> writer = new DataFileWriter<>(new GenericDatumWriter<>())) {
      Schema schema = schema(rows.getMetaData());
      writer.setCodec(CodecFactory.deflateCodec(1)).create(schema, file.toFile());
      GenericRecord record = new GenericData.Record(schema);
      while (rows.next()) {
        for (Schema.Field field : schema.getFields()) {
          record.put(field.pos(), stored(rows.getObject(field.pos() + 1)));
        }
        writer.append(record);
      }
    }
    return parquet.checksum();
  }

  private static Schema schema(ResultSetMetaData columns) throws SQLException {
    SchemaBuilder.FieldAssembler<Schema> fields = SchemaBuilder.record("lineitem").fields();
    for (int i = 1; i <= columns.getColumnCount(); i++) {
      Schema type =
          switch (columns.getColumnType(i)) {
            case Types.BIGINT -> Schema.create(Schema.Type.LONG);
            case Types.INTEGER -> Schema.create(Schema.Type.INT);
            case Types.DATE -> LogicalTypes.date().addToSchema(Schema.create(Schema.Type.INT));
            case Types.DECIMAL ->
                LogicalTypes.decimal(columns.getPrecision(i), columns.getScale(i))
                    .addToSchema(Schema.create(Schema.Type.BYTES));
            default -> Schema.create(Schema.Type.STRING);
          };
      fields = fields.name(columns.getColumnName(i)).type().optional().type(type);
    }
    return fields.endRecord();
  }

  private static Object stored(Object value) {
    if (value instanceof BigDecimal number) {
      return ByteBuffer.wrap(number.unscaledValue().toByteArray());
    }
    return value instanceof LocalDate date ? (Object) (int) date.toEpochDay() : value;
  }
}
