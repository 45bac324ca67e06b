package io.rocpulse.trace.sum;

/** A set of hashes, at 8 to 32 bytes each. */
final class LongSet {
    private final Budget budget;
    private long[] slots = new long[16];
    private int size;

    LongSet(Budget budget) {
        this.budget = budget;
    }

    /** Whether it is new. */
    boolean add(long hash) {
        if (!insert(slots, hash == 0 ? 1 : hash)) {
            return false;
        }
        if (++size * 2 > slots.length) {
            budget.take((long) Long.BYTES * slots.length);
            long[] larger = new long[slots.length * 2];
            for (long member : slots) {
                if (member != 0) {
                    insert(larger, member);
                }
            }
            slots = larger;
        }
        return true;
    }

    private static boolean insert(long[] slots, long hash) {
        int at = (int) hash & (slots.length - 1);
        for (; slots[at] != 0; at = (at + 1) & (slots.length - 1)) {
            if (slots[at] == hash) {
                return false;
            }
        }
        slots[at] = hash;
        return true;
    }
}
