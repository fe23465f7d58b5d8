/** Change capture by logical decoding, through SQL alone. */
@NullMarked
package dev.waybill.postgresql.log;

import org.jspecify.annotations.NullMarked;
