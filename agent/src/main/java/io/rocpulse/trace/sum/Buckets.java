package io.rocpulse.trace.sum;

import io.rocpulse.trace.TimeHistogram;
import java.util.ArrayList;
import java.util.List;

/** Builds a {@link TimeHistogram}. */
final class Buckets {
    private final long[] bounds = new long[TimeHistogram.UPPER_BOUNDS_NANOS.size()];
    private final long[] counts = new long[bounds.length + 1];
    private long sum;
    private long max;

    Buckets() {
        for (int i = 0; i < bounds.length; i++) {
            bounds[i] = TimeHistogram.UPPER_BOUNDS_NANOS.get(i);
        }
    }

    void add(long nanos) {
        // Counted without a branch, since durations are too irregular to predict.
        long bucket = 0;
        for (long bound : bounds) {
            bucket += (bound - nanos) >>> 63;
        }
        counts[(int) bucket]++;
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
