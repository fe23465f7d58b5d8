/** The finished splits of a load, kept as files in a folder on this machine. */
@NullMarked
package dev.waybill.kit.file.resume;

import org.jspecify.annotations.NullMarked;
