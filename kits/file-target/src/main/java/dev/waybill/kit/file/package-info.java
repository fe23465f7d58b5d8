/**
 * The kit for targets whose tables are data files. A connector extends {@link
 * dev.waybill.kit.file.FileTarget}, and implements the interfaces of the packages {@code table} and
 * {@code commit}.
 */
@NullMarked
package dev.waybill.kit.file;

import org.jspecify.annotations.NullMarked;
