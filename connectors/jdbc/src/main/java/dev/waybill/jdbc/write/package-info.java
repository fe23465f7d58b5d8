/**
 * The SQL kit's dialect for any JDBC database. What differs between products is a {@link
 * dev.waybill.jdbc.write.TargetDialect}.
 */
@NullMarked
package dev.waybill.jdbc.write;

import org.jspecify.annotations.NullMarked;
