package io.rocpulse.metrics;

import java.util.HashSet;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The one declaration of a metric, from which its Prometheus name, its OTLP name and unit, and its line in the
 * reference all derive.
 *
 * @param name the full Prometheus name, ending in its base unit and, for a counter, in {@code _total}
 * @param labels the label names that every series of this metric has, in the order in which values are given
 */
public record Metric(String name, Kind kind, String help, List<String> labels) {
    private static final Pattern NAME = Pattern.compile("[a-z][a-z0-9_]*");

    public enum Kind {
        GAUGE,
        COUNTER,
        HISTOGRAM
    }

    public Metric {
        labels = List.copyOf(labels);
        require(NAME.matcher(name).matches(), name, "is not a metric name");
        require(
                name.endsWith("_total") == (kind == Kind.COUNTER),
                name,
                "must end in _total if, and only if, it counts");
        require(!help.isBlank(), name, "has no help text");
        require(labels.stream().allMatch(NAME.asMatchPredicate()), name, "has a malformed label name");
        require(new HashSet<>(labels).size() == labels.size(), name, "repeats a label");
    }

    public static Metric gauge(String name, String help, Labels labels) {
        return new Metric(name, Kind.GAUGE, help, labels.items());
    }

    public static Metric counter(String name, String help, Labels labels) {
        return new Metric(name, Kind.COUNTER, help, labels.items());
    }

    public static Metric histogram(String name, String help, Labels labels) {
        return new Metric(name, Kind.HISTOGRAM, help, labels.items());
    }

    private static void require(boolean condition, String name, String complaint) {
        if (!condition) {
            throw new IllegalArgumentException(name + " " + complaint);
        }
    }
}
