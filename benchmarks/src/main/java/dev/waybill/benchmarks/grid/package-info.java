/** The common jobs, each on every shape and size, against the fastest way without Waybill. */
@NullMarked
package dev.waybill.benchmarks.grid;

import org.jspecify.annotations.NullMarked;
