/** The groups of options that commands share, each with the way it sets up a load. */
@NullMarked
package dev.waybill.cli.options;

import org.jspecify.annotations.NullMarked;
