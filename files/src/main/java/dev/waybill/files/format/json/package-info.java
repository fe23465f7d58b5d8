/**
 * Finds the records in JSON files. The subpackages parse and type them, wherever they come from.
 */
@NullMarked
package dev.waybill.files.format.json;

import org.jspecify.annotations.NullMarked;
