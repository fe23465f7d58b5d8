/** Times the command, as whole processes, against what people would use instead. */
@NullMarked
package dev.waybill.benchmarks;

import org.jspecify.annotations.NullMarked;
