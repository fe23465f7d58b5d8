/** PostgreSQL as a dialect of the kit for SQL targets. */
@NullMarked
package dev.waybill.postgresql.target;

import org.jspecify.annotations.NullMarked;
