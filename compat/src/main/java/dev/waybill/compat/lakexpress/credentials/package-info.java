/** LakeXpress's credentials file, and the servers, stores and targets that its entries name. */
@NullMarked
package dev.waybill.compat.lakexpress.credentials;

import org.jspecify.annotations.NullMarked;
