package io.rocpulse.metrics;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An ordered run of label names (in a declaration) or of label values (in a series). Immutable. Every snapshot makes
 * and hashes one per series, which is why this is a bare array and not a record around a list.
 */
public final class Labels {
    public static final Labels NONE = of();

    private final String[] items;
    private final int hash;

    public Labels(List<String> items) {
        this(items.toArray(String[]::new), 0, 1);
    }

    /** @param hashSoFar covers the items before {@code hashed} */
    private Labels(String[] items, int hashed, int hashSoFar) {
        int sum = hashSoFar;
        for (int i = hashed; i < items.length; i++) {
            sum = 31 * sum + items[i].hashCode();
        }
        this.items = items;
        this.hash = sum;
    }

    public static Labels of(String... items) {
        return new Labels(items.clone(), 0, 1);
    }

    public Labels and(String... more) {
        String[] all = new String[items.length + more.length];
        System.arraycopy(items, 0, all, 0, items.length);
        System.arraycopy(more, 0, all, items.length, more.length);
        return new Labels(all, items.length, hash);
    }

    public Labels and(Labels more) {
        return and(more.items);
    }

    public int size() {
        return items.length;
    }

    public String get(int index) {
        return items[index];
    }

    public List<String> items() {
        return List.of(items);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Labels labels && Arrays.equals(items, labels.items);
    }

    @Override
    public int hashCode() {
        return hash;
    }

    @Override
    public String toString() {
        return Arrays.toString(items);
    }
}
