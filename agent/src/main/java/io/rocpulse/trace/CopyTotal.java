package io.rocpulse.trace;

import java.util.OptionalLong;

/** @param bytes absent for CSV, which does not record sizes */
public record CopyTotal(Total total, OptionalLong bytes) {}
