package dev.waybill.postgresql.decode;

import dev.waybill.api.type.Column;
import java.io.Serializable;

/** A column of a COPY. Each LIST around its type is one dimension of an array. */
public record WireColumn(Column column, WireFormat wire, ServerEncoding encoding)
    implements Serializable {}
