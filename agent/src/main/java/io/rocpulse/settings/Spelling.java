package io.rocpulse.settings;

import java.util.Collection;
import java.util.Comparator;
import java.util.Optional;

/** Finds the key that a misspelt one was meant to be. */
final class Spelling {
    private Spelling() {}

    static Optional<String> nearest(String word, Collection<String> known) {
        return known.stream()
                .min(Comparator.<String>comparingInt(candidate -> cost(word, candidate))
                        .thenComparing(Comparator.naturalOrder()));
    }

    /** A key written outside its block, such as {@code listen} for {@code http.listen}, is the likeliest slip. */
    private static int cost(String word, String candidate) {
        return candidate.endsWith("." + word) ? 1 : distance(word, candidate);
    }

    /** Levenshtein distance. */
    static int distance(String a, String b) {
        int[] row = new int[b.length() + 1];
        for (int j = 0; j < row.length; j++) {
            row[j] = j;
        }
        for (int i = 1; i <= a.length(); i++) {
            int diagonal = row[0];
            row[0] = i;
            for (int j = 1; j < row.length; j++) {
                int substitution = diagonal + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(substitution, Math.min(row[j], row[j - 1]) + 1);
            }
        }
        return row[b.length()];
    }
}
