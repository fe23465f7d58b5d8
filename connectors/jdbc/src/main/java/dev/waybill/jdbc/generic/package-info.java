/** Any other database, by what its driver says of it. */
@NullMarked
package dev.waybill.jdbc.generic;

import org.jspecify.annotations.NullMarked;
