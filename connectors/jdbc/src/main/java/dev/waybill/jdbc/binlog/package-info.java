/** Change capture from the binary log of MySQL and MariaDB. */
@NullMarked
package dev.waybill.jdbc.binlog;

import org.jspecify.annotations.NullMarked;
