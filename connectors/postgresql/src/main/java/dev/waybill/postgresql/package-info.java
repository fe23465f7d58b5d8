/** PostgreSQL as a source and a target. */
@NullMarked
package dev.waybill.postgresql;

import org.jspecify.annotations.NullMarked;
