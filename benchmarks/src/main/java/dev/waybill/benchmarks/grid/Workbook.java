package dev.waybill.benchmarks.grid;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.benchmarks.harness.Input;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Writes rows as Excel saves them: text in a shared table, and times as numbers with a style. */
final class Workbook {
  private static final String MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main";
  private static final String LINKS =
      "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
  private static final double DAYS_BEFORE_1970 = 25_569;
  private static final double SECONDS_PER_DAY = 86_400;
  private static final int LETTERS = 26;

  private final ZipOutputStream zip;
  private final Writer out;
  private final Map<String, Integer> strings = new LinkedHashMap<>();

  private Workbook(ZipOutputStream zip) {
    this.zip = zip;
    this.out = new BufferedWriter(new OutputStreamWriter(zip, UTF_8));
  }

  static void write(Input parquet, Path file) throws IOException, SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery("FROM " + parquet.literal());
        ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(file))) {
      new Workbook(zip).write(rows);
    }
  }

  private void write(ResultSet rows) throws IOException, SQLException {
    part(
        "[Content_Types].xml",
        "<Types xmlns='http://schemas.openxmlformats.org/package/2006/content-types'/>");
    part("_rels/.rels", links(link("officeDocument", "xl/workbook.xml")));
    part(
        "xl/_rels/workbook.xml.rels",
        links(
            link("worksheet", "sheet.xml")
                + link("styles", "styles.xml")
                + link("sharedStrings", "strings.xml")));
    part(
        "xl/workbook.xml",
        "<workbook xmlns='%s' xmlns:r='%s'><sheets><sheet name='Rows' sheetId='1' r:id='worksheet'/></sheets></workbook>"
            .formatted(MAIN, LINKS));
    part(
        "xl/styles.xml",
        "<styleSheet xmlns='%s'><cellXfs><xf numFmtId='0'/><xf numFmtId='14'/><xf numFmtId='22'/></cellXfs></styleSheet>"
            .formatted(MAIN));
    part("xl/sheet.xml", "<worksheet xmlns='" + MAIN + "'><sheetData>");
    writeRows(rows);
    out.write("</sheetData></worksheet>");
    part("xl/strings.xml", "<sst xmlns='" + MAIN + "'>");
    for (String text : strings.keySet()) {
      out.write(
          "<si><t xml:space=\"preserve\">"
              + text.replace("&", "&amp;").replace("<", "&lt;")
              + "</t></si>");
    }
    out.write("</sst>");
    out.flush();
  }

  private void writeRows(ResultSet rows) throws IOException, SQLException {
    ResultSetMetaData columns = rows.getMetaData();
    out.write("<row r=\"1\">");
    for (int column = 1; column <= columns.getColumnCount(); column++) {
      cell(column, 1, columns.getColumnName(column));
    }
    for (int row = 2; rows.next(); row++) {
      out.write("</row><row r=\"" + row + "\">");
      for (int column = 1; column <= columns.getColumnCount(); column++) {
        Object value = rows.getObject(column);
        if (value != null) {
          cell(column, row, value);
        }
      }
    }
    out.write("</row>");
  }

  private void cell(int column, int row, Object value) throws IOException {
    String attribute = "";
    Object content = value;
    if (value instanceof LocalDate date) {
      attribute = " s=\"1\"";
      content = Math.round(date.toEpochDay() + DAYS_BEFORE_1970);
    } else if (value instanceof Timestamp time) {
      attribute = " s=\"2\"";
      content =
          time.toLocalDateTime().toEpochSecond(ZoneOffset.UTC) / SECONDS_PER_DAY + DAYS_BEFORE_1970;
    } else if (!(value instanceof Number)) {
      attribute = " t=\"s\"";
      content = strings.computeIfAbsent(value.toString(), text -> strings.size());
    }
    out.write("<c r=\"" + letters(column) + row + "\"" + attribute + "><v>" + content + "</v></c>");
  }

  private static String letters(int column) {
    return column == 0
        ? ""
        : letters((column - 1) / LETTERS) + (char) ('A' + (column - 1) % LETTERS);
  }

  private void part(String name, String start) throws IOException {
    out.flush();
    zip.putNextEntry(new ZipEntry(name));
    out.write("<?xml version='1.0' encoding='UTF-8'?>" + start);
  }

  private static String links(String links) {
    return "<Relationships xmlns='http://schemas.openxmlformats.org/package/2006/relationships'>"
        + links
        + "</Relationships>";
  }

  private static String link(String type, String target) {
    return "<Relationship Id='%1$s' Type='%2$s/%1$s' Target='%3$s'/>"
        .formatted(type, LINKS, target);
  }
}
