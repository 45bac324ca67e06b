package io.rocpulse.trace.sum;

/** Percentiles by nearest rank, found in linear time. */
final class Ranks {
    private Ranks() {}

    /** Reorders the first {@code size} values. */
    static long percentile(long[] values, int size, int percent) {
        int rank = (int) (((long) size * percent + 99) / 100) - 1;
        int low = 0;
        int high = size - 1;
        while (low < high) {
            // A scattered pivot keeps sorted and periodic durations from taking quadratic time.
            long pivot = values[low + Math.floorMod(Hashes.pair(low, high), high - low + 1)];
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
