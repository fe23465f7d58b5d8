/** Makes a migration's schema out of sight, and shows it in the commit. */
@NullMarked
package dev.waybill.postgresql.migrate;

import org.jspecify.annotations.NullMarked;
