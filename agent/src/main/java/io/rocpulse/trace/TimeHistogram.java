package io.rocpulse.trace;

import java.util.List;

/** @param counts per bucket of {@link #UPPER_BOUNDS_NANOS}, not cumulative; the extra last one holds the rest */
public record TimeHistogram(List<Long> counts, long sumNanos, long maxNanos) {
    /** Inclusive. */
    public static final List<Long> UPPER_BOUNDS_NANOS = List.of(
            2_000L,
            5_000L,
            10_000L,
            20_000L,
            50_000L,
            100_000L,
            200_000L,
            500_000L,
            1_000_000L,
            2_000_000L,
            10_000_000L,
            100_000_000L);

    public long count() {
        long count = 0;
        for (long inBucket : counts) {
            count += inBucket;
        }
        return count;
    }
}
