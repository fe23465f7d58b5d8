package dev.waybill.benchmarks.formats;

import java.io.File;
import java.io.IOException;
import org.apache.poi.hssf.record.RecordFactoryInputStream;
import org.apache.poi.poifs.filesystem.POIFSFileSystem;
import org.apache.poi.util.LittleEndianByteArrayInputStream;

/** The baseline for .xls: Apache POI finds the records of a file, in a JVM of its own. */
public final class XlsAlone {
  private XlsAlone() {}

  public static void main(String[] arguments) throws IOException {
    try (POIFSFileSystem container = new POIFSFileSystem(new File(arguments[0]), true)) {
      RecordFactoryInputStream records =
          new RecordFactoryInputStream(
              new LittleEndianByteArrayInputStream(
                  container.createDocumentInputStream("Workbook").readAllBytes()),
              false);
      long count = 0;
      while (records.nextRecord() != null) {
        count++;
      }
      System.out.println(count);
    }
  }
}
