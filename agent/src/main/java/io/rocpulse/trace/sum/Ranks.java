package io.rocpulse.trace.sum;

import io.rocpulse.trace.KernelSummary;

/** Percentiles by nearest rank, found in linear time. */
final class Ranks {
    private Ranks() {}

    /** Of the values from {@code from} up to {@code to}, which it reorders. */
    static long percentile(long[] values, int from, int to, int percent) {
        return select(values, from, to, placeOf(percent, from, to));
    }

    /** The same for two, of which the second is looked for only above the first. */
    static KernelSummary.Percentiles percentiles(long[] values, int from, int to) {
        int median = placeOf(50, from, to);
        long p50 = select(values, from, to, median);
        return new KernelSummary.Percentiles(p50, select(values, median, to, placeOf(99, from, to)));
    }

    private static int placeOf(int percent, int from, int to) {
        return from + (int) (((long) (to - from) * percent + 99) / 100) - 1;
    }

    /** Leaves no larger value before the place, and no smaller one after it. */
    private static long select(long[] values, int from, int to, int place) {
        int low = from;
        int high = to;
        while (true) {
            // A scattered pivot keeps sorted and periodic durations from taking quadratic time.
            long pivot = values[low + (int) (((Hashes.pair(low, high) >>> 32) * (high - low)) >>> 32)];
            int larger = moveForward(values, low, high, pivot);
            if (place >= larger) {
                low = larger;
            } else if (larger < high) {
                high = larger;
            } else {
                high = pivot == Long.MIN_VALUE ? low : moveForward(values, low, high, pivot - 1);
                if (place >= high) {
                    return pivot;
                }
            }
        }
    }

    /**
     * Puts the values up to {@code most} first. It has no branch, which the processor would mispredict half the time.
     *
     * @return where the others begin
     */
    private static int moveForward(long[] values, int from, int to, long most) {
        int others = from;
        for (int i = from; i < to; i++) {
            long value = values[i];
            values[i] = values[others];
            values[others] = value;
            // The sign of half the difference, which unlike the whole cannot overflow.
            others += 1 + (int) (((most >> 1) - (value >> 1) - (~most & value & 1)) >> 63);
        }
        return others;
    }
}
