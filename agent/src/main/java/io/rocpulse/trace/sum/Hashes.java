package io.rocpulse.trace.sum;

/** The one hash function of this package. Kernel labels end in its value, so it must never change. */
public final class Hashes {
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    private Hashes() {}

    public static long mix(long hash, long value) {
        long product = (hash ^ value) * GOLDEN_RATIO;
        return product ^ (product >>> 29);
    }

    /** Unlike {@link #mix}, tells {@code (a, b)} from {@code (b, a)}. */
    public static long pair(long first, long second) {
        return mix(mix(GOLDEN_RATIO, first), second);
    }
}
