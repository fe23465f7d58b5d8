/** Connections: libpq's settings, TLS, sessions, quoting, and the server's errors. */
@NullMarked
package dev.waybill.postgresql.connect;

import org.jspecify.annotations.NullMarked;
