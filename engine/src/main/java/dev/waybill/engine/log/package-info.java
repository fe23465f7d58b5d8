/** Change capture: what the engine does with the changes that a source reads from its log. */
@NullMarked
package dev.waybill.engine.log;

import org.jspecify.annotations.NullMarked;
