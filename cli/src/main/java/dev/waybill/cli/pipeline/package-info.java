/** Reads a pipeline's file. Only {@code waybill run} loads these classes, and with them YAML's. */
@NullMarked
package dev.waybill.cli.pipeline;

import org.jspecify.annotations.NullMarked;
