/** PostgreSQL as a source and a target. The packages below hold the parts. */
@NullMarked
package dev.waybill.postgresql;

import org.jspecify.annotations.NullMarked;
