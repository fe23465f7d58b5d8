/**
 * What a load means in an SQL database. A connector extends {@link dev.waybill.kit.sql.SqlTarget},
 * and implements the interfaces of the package {@code dialect}.
 */
@NullMarked
package dev.waybill.kit.sql;

import org.jspecify.annotations.NullMarked;
