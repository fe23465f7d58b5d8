package dev.waybill.files.format.delimited;

import dev.waybill.files.format.InputFile;
import java.io.InputStream;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.function.LongConsumer;

/** Stands for a file in a layout that is sent to another process. */
record UnopenedFile(String name, long size) implements InputFile, Serializable {
  static TextLayout of(TextLayout layout) {
    return layout.of(new UnopenedFile(layout.file().name(), layout.file().size()));
  }

  @Override
  public InputStream open(LongConsumer progress) {
    throw new IllegalStateException(name + " was not opened in this process");
  }

  @Override
  public Path local() {
    throw new IllegalStateException(name + " was not opened in this process");
  }
}
