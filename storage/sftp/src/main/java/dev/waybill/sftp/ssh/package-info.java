/** Opens an SSH session whose host key is checked, and logs in. Knows nothing of SFTP. */
@NullMarked
package dev.waybill.sftp.ssh;

import org.jspecify.annotations.NullMarked;
