/** The log database, which keeps jobs, runs, locks and watermarks. */
@NullMarked
package dev.waybill.compat.lakexpress.log;

import org.jspecify.annotations.NullMarked;
