package dev.waybill.kit.sql.schema;

import dev.waybill.api.TableName;
import dev.waybill.api.type.DataType;
import org.jspecify.annotations.Nullable;

/**
 * What a migration wants of a new column. A target's planner chooses the type by it.
 *
 * @param type the values that it is to hold, with their declared size
 * @param isSized whether the source declares the size of its numbers, so that they were not guessed
 * @param isAnyNumber whether the source declares a number of no size, which takes any fraction
 * @param ownType the source's type, if the target is the same system
 * @param enumName for a system in which an enum is an object of its own
 * @param isKey whether it is part of a primary, unique or foreign key
 */
public record WantedColumn(
    DataType type,
    boolean isSized,
    boolean isAnyNumber,
    @Nullable String ownType,
    @Nullable TableName enumName,
    boolean isKey) {}
