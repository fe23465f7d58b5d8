/** Waybill's own commands, and what another module needs to add one. */
@NullMarked
package dev.waybill.cli.command;

import org.jspecify.annotations.NullMarked;
