/** Files on web servers, and the requests and options of web APIs. */
@NullMarked
package dev.waybill.files.web;

import org.jspecify.annotations.NullMarked;
