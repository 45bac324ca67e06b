package io.rocpulse.rocprof.counters;

import java.util.regex.Pattern;

/**
 * One entry of a counter listing. Text that the listing lacks is empty.
 *
 * @param block the hardware block of a raw counter
 * @param expression the formula of a derived one
 */
public record Counter(String name, String description, String block, String expression, Spm spm) {
    /** Cannot be taken for an option of rocprofv3, or for two names. */
    public static final Pattern NAME = Pattern.compile("[A-Za-z][A-Za-z0-9_]{0,127}");

    public enum Spm {
        YES,
        NO,
        /** Listings say so from ROCm 7.14 on. */
        UNKNOWN
    }

    public Category category() {
        return description.startsWith("Constant value") ? Category.CONSTANT : Category.of(name);
    }
}
