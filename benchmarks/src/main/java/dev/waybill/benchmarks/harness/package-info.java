/** What every job stands on: inputs, servers, timing and the table of results. */
@NullMarked
package dev.waybill.benchmarks.harness;

import org.jspecify.annotations.NullMarked;
