/** Each reader and writer of a format, against its library alone. */
@NullMarked
package dev.waybill.benchmarks.formats;

import org.jspecify.annotations.NullMarked;
