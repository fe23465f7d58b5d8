/** What the commands that take other tools' command lines have in common. */
@NullMarked
package dev.waybill.compat;

import org.jspecify.annotations.NullMarked;
