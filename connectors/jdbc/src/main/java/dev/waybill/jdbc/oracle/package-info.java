/** Oracle Database. */
@NullMarked
package dev.waybill.jdbc.oracle;

import org.jspecify.annotations.NullMarked;
