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
    private final TextBytes out;

    private Exposition(Format format, int lines) {
        this.format = format;
        this.out = new TextBytes(lines * USUAL_LINE_LENGTH);
    }

    static byte[] of(Snapshot snapshot, Format format) {
        int lines = 0;
        for (Family family : snapshot.families()) {
            lines += family.series().size() + 2;
        }
        Exposition exposition = new Exposition(format, lines);
        snapshot.families().forEach(exposition::family);
        if (format == Format.OPEN_METRICS) {
            exposition.out.add("# EOF\n");
        }
        return exposition.out.toArray();
    }

    private void family(Family family) {
        Metric metric = family.metric();
        header(metric);
        byte[][] leads = leadsOf(metric);
        byte[] name = metric.name().getBytes(UTF_8);
        for (Series series : family.series()) {
            if (series instanceof Series.Scalar scalar) {
                out.add(name);
                rest(leads, series.labels(), "", scalar.value());
            } else if (series instanceof Series.Distribution distribution) {
                histogram(name, leads, series.labels(), distribution.histogram());
            }
        }
    }

    private void header(Metric metric) {
        String name = metric.name();
        if (format == Format.OPEN_METRICS && metric.kind() == Metric.Kind.COUNTER) {
            name = name.substring(0, name.length() - "_total".length());
        }
        String type = switch (metric.kind()) {
            case GAUGE -> " gauge\n";
            case COUNTER -> " counter\n";
            case HISTOGRAM -> " histogram\n";
        };
        out.add("# HELP ").add(name).add(' ').addEscaped(metric.help(), format == Format.OPEN_METRICS);
        out.add("\n# TYPE ").add(name).add(type);
    }

    /** What stands before each label's value, from the end of the name or of the value before. */
    private static byte[][] leadsOf(Metric metric) {
        byte[][] leads = new byte[metric.labels().size()][];
        for (int i = 0; i < leads.length; i++) {
            leads[i] = ((i == 0 ? "{" : "\",") + metric.labels().get(i) + "=\"").getBytes(UTF_8);
        }
        return leads;
    }

    private void histogram(byte[] name, byte[][] leads, Labels labels, Histogram histogram) {
        List<Double> bounds = histogram.upperBounds();
        long count = 0;
        for (int i = 0; i <= bounds.size(); i++) {
            count += histogram.counts().get(i);
            out.add(name).add("_bucket");
            rest(leads, labels, i < bounds.size() ? bounds.get(i).toString() : "+Inf", (double) count);
        }
        out.add(name).add("_count");
        rest(leads, labels, "", (double) count);
        out.add(name).add("_sum");
        rest(leads, labels, "", histogram.sum());
    }

    /**
     * A line after its name.
     *
     * @param bound the {@code le} label of a bucket, or empty
     */
    private void rest(byte[][] leads, Labels labels, String bound, double value) {
        for (int i = 0; i < leads.length; i++) {
            out.add(leads[i]).addEscaped(labels.get(i), true);
        }
        if (!bound.isEmpty()) {
            out.add(leads.length == 0 ? "{le=\"" : "\",le=\"").add(bound);
        }
        if (leads.length > 0 || !bound.isEmpty()) {
            out.add('"').add('}');
        }
        boolean whole = value == Math.rint(value) && Math.abs(value) <= LARGEST_EXACT_INTEGER;
        out.add(' ')
                .add(whole ? Long.toString((long) value) : Double.toString(value))
                .add('\n');
    }
}
