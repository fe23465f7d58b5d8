/** Stages and publishes tables, whatever the dialect. */
@NullMarked
package dev.waybill.jdbc.write;

import org.jspecify.annotations.NullMarked;
