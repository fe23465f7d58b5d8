/** PostgreSQL's types, and which of them holds each of Waybill's. */
@NullMarked
package dev.waybill.postgresql.type;

import org.jspecify.annotations.NullMarked;
