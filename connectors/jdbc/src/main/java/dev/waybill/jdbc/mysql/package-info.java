/** MySQL and MariaDB, through MariaDB's driver. */
@NullMarked
package dev.waybill.jdbc.mysql;

import org.jspecify.annotations.NullMarked;
