package dev.waybill.benchmarks.harness;

import java.nio.file.Path;

/** A file of rows, with the checksum that the generator took of them. */
public record Input(Path file, Checksum checksum, Shape shape) {
  public Input(Path file, Checksum checksum) {
    this(file, checksum, Shape.LINEITEM);
  }

  /** Makes the file on first use. */
  public interface Maker {
    Input make() throws Exception;
  }

  /** The file's name as an SQL literal. */
  public String literal() {
    return literal(file);
  }

  public static String literal(Path file) {
    return "'" + file.toString().replace("'", "''") + "'";
  }

  /** The same file, of which a job loads only the rows with this checksum. */
  public Input expecting(Checksum loaded) {
    return new Input(file, loaded, shape);
  }
}
