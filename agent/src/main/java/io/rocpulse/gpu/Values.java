package io.rocpulse.gpu;

import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import java.util.Set;

/**
 * An immutable set of numbers: for each key one value, or a row of them by die, link or {@link Part}. NaN means absent.
 */
public final class Values<K extends Enum<K>> {
    private static final double[] NO_ROW = {};

    private final Class<K> type;
    private final Map<K, double[]> rows;

    private Values(Class<K> type, Map<K, double[]> rows) {
        this.type = type;
        this.rows = rows;
    }

    public static <K extends Enum<K>> Builder<K> builder(Class<K> type) {
        return new Builder<>(type);
    }

    public static <K extends Enum<K>> Values<K> none(Class<K> type) {
        return builder(type).build();
    }

    public double get(K key) {
        return get(key, 0);
    }

    public double get(K key, Part part) {
        return get(key, part.ordinal());
    }

    public double get(K key, int index) {
        double[] row = rows.getOrDefault(key, NO_ROW);
        return index < row.length ? row[index] : Double.NaN;
    }

    /** One more than the highest index that has a value. */
    public int size(K key) {
        return rows.getOrDefault(key, NO_ROW).length;
    }

    public boolean has(K key) {
        return rows.containsKey(key);
    }

    /** Of the values that are present; 0 when none is. */
    public double sum(K key) {
        double sum = 0;
        for (double value : rows.getOrDefault(key, NO_ROW)) {
            sum += Double.isNaN(value) ? 0 : value;
        }
        return sum;
    }

    public Set<K> keys() {
        return Collections.unmodifiableSet(rows.keySet());
    }

    public Builder<K> toBuilder() {
        return builder(type).fillFrom(this);
    }

    /** For one thread. It may be used on after {@link #build}. */
    public static final class Builder<K extends Enum<K>> {
        private final Class<K> type;
        private final Map<K, double[]> rows;

        private Builder(Class<K> type) {
            this.type = type;
            this.rows = new EnumMap<>(type);
        }

        public Builder<K> put(K key, double value) {
            return put(key, 0, value);
        }

        public Builder<K> put(K key, Part part, double value) {
            return put(key, part.ordinal(), value);
        }

        /** NaN changes nothing. */
        public Builder<K> put(K key, int index, double value) {
            if (Double.isNaN(value)) {
                return this;
            }
            double[] row = rows.getOrDefault(key, NO_ROW);
            if (index >= row.length) {
                int oldLength = row.length;
                row = Arrays.copyOf(row, index + 1);
                Arrays.fill(row, oldLength, index, Double.NaN);
                rows.put(key, row);
            }
            row[index] = value;
            return this;
        }

        public Builder<K> add(K key, Part part, double amount) {
            return add(key, part.ordinal(), amount);
        }

        /** Adds to a value, which starts at 0. NaN changes nothing. */
        public Builder<K> add(K key, int index, double amount) {
            double[] row = rows.getOrDefault(key, NO_ROW);
            boolean present = index < row.length && !Double.isNaN(row[index]);
            return put(key, index, present ? row[index] + amount : amount);
        }

        /** Takes over the keys that have no value here. */
        public Builder<K> fillFrom(Values<K> other) {
            for (Map.Entry<K, double[]> row : other.rows.entrySet()) {
                rows.putIfAbsent(row.getKey(), row.getValue().clone());
            }
            return this;
        }

        public Values<K> build() {
            return new Values<>(type, new Builder<>(type).fillFrom(new Values<>(type, rows)).rows);
        }
    }
}
