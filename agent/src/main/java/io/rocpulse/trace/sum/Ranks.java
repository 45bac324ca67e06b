package io.rocpulse.trace.sum;

/** Percentiles by nearest rank, found in linear time. */
final class Ranks {
    private Ranks() {}

    /** Of the values from {@code from} up to {@code to}, which it reorders. */
    static long percentile(long[] values, int from, int to, int percent) {
        int rank = from + (int) (((long) (to - from) * percent + 99) / 100) - 1;
        int low = from;
        int high = to - 1;
        while (low < high) {
            // A scattered pivot keeps sorted and periodic durations from taking quadratic time.
            long pivot = values[low + (int) (((Hashes.pair(low, high) >>> 32) * (high - low + 1)) >>> 32)];
            int left = low;
            int right = high;
            while (left <= right) {
                while (values[left] < pivot) {
                    left++;
                }
                while (values[right] > pivot) {
                    right--;
                }
                if (left <= right) {
                    long moved = values[left];
                    values[left++] = values[right];
                    values[right--] = moved;
                }
            }
            if (rank <= right) {
                high = right;
            } else if (rank >= left) {
                low = left;
            } else {
                break;
            }
        }
        return values[rank];
    }
}
