/** A load's sessions, and the tables in which its rows wait. */
@NullMarked
package dev.waybill.postgresql.stage;

import org.jspecify.annotations.NullMarked;
