package dev.waybill.cli.command;

import dev.waybill.Load;
import dev.waybill.cli.options.DatabaseOptions;
import dev.waybill.cli.options.RestFlags;
import dev.waybill.cli.options.SourceOptions;
import dev.waybill.cli.options.TextFileOptions;

/** The options that say how to read a source, which several commands take alike. */
record ReadingOptions(
    SourceOptions source, DatabaseOptions databases, TextFileOptions textFiles, RestFlags rest) {
  void applyTo(Load load) {
    source.applyTo(load);
    databases.applyTo(load);
    load.fileOptions(textFiles.builder().format(source.format).build());
    load.restOptions(rest.options());
  }
}
