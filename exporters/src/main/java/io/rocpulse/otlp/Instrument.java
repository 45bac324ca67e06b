package io.rocpulse.otlp;

import io.rocpulse.metrics.Metric;
import java.util.List;
import java.util.Map;

/**
 * A metric as OTLP declares it.
 *
 * @param unit in UCUM
 * @param attributes the names that go with the label values of its series
 */
public record Instrument(String name, String unit, Kind kind, String description, List<String> attributes) {
    private static final String RATE = "_per_second";
    private static final Map<String, String> UNITS = Map.of(
            "seconds", "s",
            "bytes", "By",
            "watts", "W",
            "joules", "J",
            "volts", "V",
            "amperes", "A",
            "celsius", "Cel",
            "hertz", "Hz");

    public enum Kind {
        GAUGE,
        COUNTER,
        UP_DOWN_COUNTER,
        HISTOGRAM
    }

    /**
     * Keeps the Prometheus name, to which the standard translation adds no unit or {@code _total} that it already has.
     * The exception is {@code _per_second}, which Prometheus would add a second time, so that moves into the unit.
     */
    public static Instrument of(Metric metric) {
        boolean rate = metric.name().endsWith(RATE);
        String name = rate ? without(RATE, metric.name()) : metric.name();
        String stem = metric.kind() == Metric.Kind.COUNTER ? without("_total", name) : name;
        String lastWord = stem.substring(stem.lastIndexOf('_') + 1);
        String unit;
        if (rate) {
            unit = UNITS.getOrDefault(lastWord, "1") + "/s";
        } else {
            unit = lastWord.equals("ratio") ? "1" : UNITS.getOrDefault(lastWord, "");
        }
        Kind kind = switch (metric.kind()) {
            case GAUGE -> Kind.GAUGE;
            case COUNTER -> Kind.COUNTER;
            case HISTOGRAM -> Kind.HISTOGRAM;
        };
        return new Instrument(name, unit, kind, metric.help(), metric.labels());
    }

    private static String without(String suffix, String name) {
        return name.substring(0, name.length() - suffix.length());
    }
}
