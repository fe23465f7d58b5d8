/** The files in which bad rows are set aside. */
@NullMarked
package dev.waybill.engine.rejects;

import org.jspecify.annotations.NullMarked;
