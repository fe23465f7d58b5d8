/** What file formats share: their contract, and their options. */
@NullMarked
package dev.waybill.engine.format;

import org.jspecify.annotations.NullMarked;
