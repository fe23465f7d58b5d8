package dev.waybill.files.format;

import java.io.InputStream;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.function.LongConsumer;

/** Stands for a file in a layout that is sent to another process. */
public record UnopenedFile(String name, long size) implements InputFile, Serializable {
  @Override
  public InputStream open(LongConsumer progress) {
    throw new IllegalStateException(name + " was not opened in this process");
  }

  @Override
  public Path local() {
    throw new IllegalStateException(name + " was not opened in this process");
  }
}
