/** Connections to MotherDuck by its two routes, and the transport of rows over them. */
@NullMarked
package dev.waybill.motherduck.service;

import org.jspecify.annotations.NullMarked;
