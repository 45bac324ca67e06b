package io.rocpulse.trace.csv;

import io.rocpulse.trace.sum.Budget;
import java.util.Arrays;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Remembers what a column's texts stand for, so that a repeated one is looked up without allocating. */
final class FieldCache<T> {
    /** Hashes are not secret: without this bound, chosen names could make each look-up walk the whole table. */
    private static final int MOST_PROBES = 16;

    private static final int GUESSES = 1 << 14;

    final int column;

    private final Function<String, T> meaning;
    private final Budget budget;
    private @Nullable Entry<?>[] slots = new Entry<?>[16];
    /** By the field before this one, in rocprofv3's files the kernel's id: the text that followed it last. */
    private @Nullable Entry<?>[] guesses = {};

    private @Nullable Entry<?> expected;
    private int size;
    private long taken;

    private static final class Entry<T> {
        final long hash;
        final byte[] bytes;
        final T value;
        /** Only such a text may be a guess, or the lines would be miscounted. */
        final boolean oneLine;

        Entry(long hash, byte[] bytes, T value) {
            this.hash = hash;
            this.bytes = bytes;
            this.value = value;
            this.oneLine = Bytes.indexOf(bytes, 0, bytes.length, (byte) '\n') == bytes.length
                    && Bytes.indexOf(bytes, 0, bytes.length, (byte) '\r') == bytes.length;
        }
    }

    FieldCache(int column, Function<String, T> meaning, Budget budget) {
        this.column = column;
        this.meaning = meaning;
        this.budget = budget;
    }

    @SuppressWarnings("unchecked") // Only learn() fills the slots.
    T get(Fields row) {
        if (expected != null) {
            return (T) expected.value;
        }
        int from = row.from(column);
        int to = row.to(column);
        long hash = Bytes.hash(row.bytes, from, to);
        for (int probe = 0; probe < MOST_PROBES; probe++) {
            Entry<?> entry = slots[((int) hash + probe) & (slots.length - 1)];
            if (entry == null) {
                break;
            }
            if (entry.hash == hash && Arrays.equals(entry.bytes, 0, entry.bytes.length, row.bytes, from, to)) {
                if (guesses.length > 0 && entry.oneLine) {
                    guesses[hint(row)] = entry;
                }
                return (T) entry.value;
            }
        }
        return learn(row, hash);
    }

    /**
     * Tries the text that this row's previous field suggests. If it is there, {@link #get} gives its meaning with no more work.
     *
     * @return where that text ends in the row, or -1
     */
    int expect(Fields row, int limit) {
        if (guesses.length == 0) {
            guesses = new Entry<?>[GUESSES];
        }
        Entry<?> guess = guesses[hint(row)];
        int from = row.from(column);
        int to = guess == null ? limit : from + guess.bytes.length;
        if (guess == null || to >= limit || !Arrays.equals(guess.bytes, 0, guess.bytes.length, row.bytes, from, to)) {
            return -1;
        }
        expected = guess;
        return to;
    }

    void forgetExpected() {
        expected = null;
    }

    /** Gives its memory back to the budget. */
    void release() {
        budget.release(taken);
    }

    private int hint(Fields row) {
        int hint = 0;
        for (int at = row.from(column - 1), end = row.to(column - 1); at < end; at++) {
            hint = hint * 10 + row.bytes[at];
        }
        return hint & (GUESSES - 1);
    }

    private T learn(Fields row, long hash) {
        T value = meaning.apply(row.text(column));
        int bytes = row.to(column) - row.from(column) + Budget.ENTRY_BYTES;
        if (taken + bytes <= budget.limits().memoryBytes() / 6) {
            budget.take(bytes);
            taken += bytes;
            if (++size * 4 > slots.length) {
                @Nullable Entry<?>[] old = slots;
                slots = new Entry<?>[old.length * 2];
                for (Entry<?> entry : old) {
                    if (entry != null) {
                        place(entry);
                    }
                }
            }
            place(new Entry<>(hash, Arrays.copyOfRange(row.bytes, row.from(column), row.to(column)), value));
        }
        return value;
    }

    private void place(Entry<?> entry) {
        for (int probe = 0; probe < MOST_PROBES; probe++) {
            int at = ((int) entry.hash + probe) & (slots.length - 1);
            if (slots[at] == null) {
                slots[at] = entry;
                return;
            }
        }
    }
}
