package io.rocpulse.trace.sum;

import io.rocpulse.trace.TimeHistogram;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Builds a {@link TimeHistogram}. */
final class Buckets {
    /** Padded for a binary search of four steps. */
    private static final long[] BOUNDS = new long[15];

    static {
        Arrays.fill(BOUNDS, Long.MAX_VALUE);
        for (int i = 0; i < TimeHistogram.UPPER_BOUNDS_NANOS.size(); i++) {
            BOUNDS[i] = TimeHistogram.UPPER_BOUNDS_NANOS.get(i);
        }
    }

    private final long[] counts = new long[TimeHistogram.UPPER_BOUNDS_NANOS.size() + 1];
    private long sum;
    private long max;

    void add(long nanos) {
        // Without a branch, since durations are too irregular to predict.
        int bucket = (int) ((BOUNDS[7] - nanos) >> 63) & 8;
        bucket += (int) ((BOUNDS[bucket + 3] - nanos) >> 63) & 4;
        bucket += (int) ((BOUNDS[bucket + 1] - nanos) >> 63) & 2;
        bucket += (int) ((BOUNDS[bucket] - nanos) >> 63) & 1;
        counts[bucket]++;
        sum += nanos;
        max = Math.max(max, nanos);
    }

    void addAll(Buckets other) {
        for (int i = 0; i < counts.length; i++) {
            counts[i] += other.counts[i];
        }
        sum += other.sum;
        max = Math.max(max, other.max);
    }

    TimeHistogram histogram() {
        List<Long> perBucket = new ArrayList<>();
        for (long count : counts) {
            perBucket.add(count);
        }
        return new TimeHistogram(List.copyOf(perBucket), sum, max);
    }
}
