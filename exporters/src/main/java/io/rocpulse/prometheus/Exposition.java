package io.rocpulse.prometheus;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rocpulse.metrics.Family;
import io.rocpulse.metrics.Histogram;
import io.rocpulse.metrics.Labels;
import io.rocpulse.metrics.Metric;
import io.rocpulse.metrics.Series;
import io.rocpulse.metrics.Snapshot;
import java.util.List;

/**
 * Writes one snapshot as text. The Prometheus client's writer needs a second, sorted copy of every series, and costs
 * several times as much.
 */
final class Exposition {
    private static final int USUAL_LINE_LENGTH = 112;
    private static final double LARGEST_EXACT_INTEGER = 0x1p53;

    private final Format format;
    private final StringBuilder out;

    private Exposition(Format format, int lines) {
        this.format = format;
        this.out = new StringBuilder(lines * USUAL_LINE_LENGTH);
    }

    static byte[] of(Snapshot snapshot, Format format) {
        int lines = 0;
        for (Family family : snapshot.families()) {
            lines += family.series().size() + 2;
        }
        Exposition exposition = new Exposition(format, lines);
        snapshot.families().forEach(exposition::family);
        if (format == Format.OPEN_METRICS) {
            exposition.out.append("# EOF\n");
        }
        return exposition.out.toString().getBytes(UTF_8);
    }

    private void family(Family family) {
        Metric metric = family.metric();
        header(metric);
        for (Series series : family.series()) {
            if (series instanceof Series.Scalar scalar) {
                sample(metric, "", series.labels(), "", scalar.value());
            } else if (series instanceof Series.Distribution distribution) {
                histogram(metric, series.labels(), distribution.histogram());
            }
        }
    }

    private void header(Metric metric) {
        String name = metric.name();
        if (format == Format.OPEN_METRICS && metric.kind() == Metric.Kind.COUNTER) {
            name = name.substring(0, name.length() - "_total".length());
        }
        String type = switch (metric.kind()) {
            case GAUGE -> "gauge";
            case COUNTER -> "counter";
            case HISTOGRAM -> "histogram";
        };
        String help = format == Format.OPEN_METRICS ? escapeQuoted(metric.help()) : escape(metric.help());
        out.append("# HELP ").append(name).append(' ').append(help).append('\n');
        out.append("# TYPE ").append(name).append(' ').append(type).append('\n');
    }

    private void histogram(Metric metric, Labels labels, Histogram histogram) {
        List<Double> bounds = histogram.upperBounds();
        long count = 0;
        for (int i = 0; i <= bounds.size(); i++) {
            count += histogram.counts().get(i);
            sample(metric, "_bucket", labels, i < bounds.size() ? bounds.get(i).toString() : "+Inf", (double) count);
        }
        sample(metric, "_count", labels, "", (double) count);
        sample(metric, "_sum", labels, "", histogram.sum());
    }

    /** @param bound the {@code le} label of a bucket, or empty */
    private void sample(Metric metric, String suffix, Labels labels, String bound, double value) {
        out.append(metric.name()).append(suffix);
        List<String> names = metric.labels();
        char separator = '{';
        for (int i = 0; i < names.size(); i++) {
            label(separator, names.get(i), labels.get(i));
            separator = ',';
        }
        if (!bound.isEmpty()) {
            label(separator, "le", bound);
            separator = ',';
        }
        out.append(separator == '{' ? " " : "} ");
        if (value == Math.rint(value) && Math.abs(value) <= LARGEST_EXACT_INTEGER) {
            out.append((long) value);
        } else {
            out.append(value);
        }
        out.append('\n');
    }

    private void label(char separator, String name, String value) {
        out.append(separator)
                .append(name)
                .append("=\"")
                .append(escapeQuoted(value))
                .append('"');
    }

    private static String escapeQuoted(String text) {
        String escaped = escape(text);
        return escaped.indexOf('"') < 0 ? escaped : escaped.replace("\"", "\\\"");
    }

    private static String escape(String text) {
        return text.indexOf('\\') < 0 && text.indexOf('\n') < 0
                ? text
                : text.replace("\\", "\\\\").replace("\n", "\\n");
    }
}
