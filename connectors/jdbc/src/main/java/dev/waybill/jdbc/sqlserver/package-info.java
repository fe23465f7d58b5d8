/** Microsoft SQL Server. */
@NullMarked
package dev.waybill.jdbc.sqlserver;

import org.jspecify.annotations.NullMarked;
