/** The schema {@code _waybill}: its layout, and which roles may use what of it. */
@NullMarked
package dev.waybill.postgresql.history;

import org.jspecify.annotations.NullMarked;
