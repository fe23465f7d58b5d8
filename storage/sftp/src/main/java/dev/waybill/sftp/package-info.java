/** An SFTP server as a store. */
@NullMarked
package dev.waybill.sftp;

import org.jspecify.annotations.NullMarked;
