package dev.waybill.dist;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.poi.hssf.usermodel.HSSFSheet;
import org.apache.poi.hssf.usermodel.HSSFWorkbook;

/** The small files that {@link Training} loads. */
final class Samples {
  private static final String CSV =
      """
      id,name,price,day,paid,at,seen,ratio,token
      1,"a, b",1.50,2025-01-31,true,2025-01-31 10:00:00,2025-01-31T10:00:00Z,1.5e-7,6fa459ea-ee8a-3ca4-894e-db77e160355e
      300,é,12.25,2025-02-01,false,,,0.1234567890123456,
      """;

  private static final String JSON =
      """
      {"id":1,"price":1.5,"at":"2025-01-31 10:00:00","tags":["a"],"lines":[{"paid":true}]}
      """;

  private static final Map<String, String> WORKBOOK =
      Map.of(
          "_rels/.rels",
          "<Relationships><Relationship Id='a' Type='/officeDocument' Target='xl/workbook.xml'/></Relationships>",
          "xl/_rels/workbook.xml.rels",
          "<Relationships><Relationship Id='a' Type='/worksheet' Target='sheet.xml'/></Relationships>",
          "xl/workbook.xml",
          "<workbook xmlns:r='r'><sheets><sheet name='h' sheetId='1' r:id='a'/></sheets></workbook>",
          "xl/sheet.xml",
          """
          <worksheet><sheetData><row r='1'><c r='A1' t='str'><v>id</v></c></row>\
          <row r='2'><c r='A2'><v>1.5</v></c></row></sheetData></worksheet>""");

  private Samples() {}

  /** Writes them into the working folder. */
  static void write() throws IOException {
    Files.writeString(Path.of("a.csv"), CSV);
    Files.writeString(Path.of("b.jsonl"), JSON);
    Files.writeString(Path.of("g.csv"), CSV);
    Files.writeString(Path.of("m.json"), "{\"count\":1,\"data\":[" + JSON + "]}");
    writeAvro();
    writeXls();
    Files.writeString(Path.of("k.yaml"), "steps: [{name: k, load: {from: a.csv, table: k}}]");
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(Path.of("h.xlsx")))) {
      for (Map.Entry<String, String> part : WORKBOOK.entrySet()) {
        zip.putNextEntry(new ZipEntry(part.getKey()));
        zip.write(part.getValue().getBytes(UTF_8));
      }
    }
  }

  private static void writeAvro() throws IOException {
    Schema schema =
        SchemaBuilder.record("n").fields().requiredLong("id").optionalString("name").endRecord();
    try (DataFileWriter<GenericRecord> writer =
        new DataFileWriter<>(new GenericDatumWriter<>(schema))) {
      writer.create(schema, new File("n.avro"));
      writer.append(new GenericRecordBuilder(schema).set("id", 1L).set("name", "a").build());
    }
  }

  private static void writeXls() throws IOException {
    try (HSSFWorkbook workbook = new HSSFWorkbook()) {
      HSSFSheet sheet = workbook.createSheet();
      sheet.createRow(0).createCell(0).setCellValue("id");
      sheet.createRow(1).createCell(0).setCellValue(1.5);
      workbook.write(new File("o.xls"));
    }
  }
}
