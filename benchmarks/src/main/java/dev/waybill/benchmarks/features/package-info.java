/** The marks of single features, on TPC-H lineitem. */
@NullMarked
package dev.waybill.benchmarks.features;

import org.jspecify.annotations.NullMarked;
