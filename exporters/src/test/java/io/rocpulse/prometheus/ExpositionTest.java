package io.rocpulse.prometheus;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.prometheus.metrics.expositionformats.ExpositionFormatWriter;
import io.prometheus.metrics.expositionformats.OpenMetricsTextFormatWriter;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.snapshots.ClassicHistogramBuckets;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import io.rocpulse.metrics.Histogram;
import io.rocpulse.metrics.Labels;
import io.rocpulse.metrics.Metric;
import io.rocpulse.metrics.SnapshotBuilder;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.DoubleRange;
import net.jqwik.api.constraints.Scale;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;

class ExpositionTest {
    @Test
    void writesTheTextFormat() {
        SnapshotBuilder out = new SnapshotBuilder();
        out.add(Metric.counter("energy_joules_total", "Energy.", Labels.NONE), Labels.NONE, 12_000_000_000.0);
        out.add(Metric.gauge("busy_ratio", "Busy.", Labels.of("gpu", "pod")), Labels.of("0", ""), 0.25);
        out.add(
                Metric.histogram("gap_seconds", "Gaps.", Labels.NONE),
                Labels.NONE,
                new Histogram(List.of(0.5), List.of(2L, 1L), 1.5));

        assertThat(new String(Exposition.of(out.build(Instant.EPOCH), Format.TEXT), UTF_8))
                .isEqualTo("""
                # HELP energy_joules_total Energy.
                # TYPE energy_joules_total counter
                energy_joules_total 12000000000
                # HELP busy_ratio Busy.
                # TYPE busy_ratio gauge
                busy_ratio{gpu="0",pod=""} 0.25
                # HELP gap_seconds Gaps.
                # TYPE gap_seconds histogram
                gap_seconds_bucket{le="0.5"} 2
                gap_seconds_bucket{le="+Inf"} 3
                gap_seconds_count 3
                gap_seconds_sum 1.5
                """);
    }

    @Property(tries = 300, seed = "9494")
    void agreesWithThePrometheusClient(
            @ForAll Format format,
            @ForAll @StringLength(max = 12) @Chars({'"', '\\', '\n', '\r', 'n', '{', '}', ',', '#', ' ', 'é', '核'})
                    String text,
            @ForAll @Scale(12) @DoubleRange(min = 0, max = 1e22) double value)
            throws IOException {
        String help = "Help" + text + ".";
        Labels names = Labels.of("kernel");
        SnapshotBuilder ours = new SnapshotBuilder();
        ours.add(Metric.counter("a_total", help, names), Labels.of(text), value);
        ours.add(Metric.gauge("b", help, names), Labels.of(text), 1 - value);
        ours.add(
                Metric.histogram("c", help, names),
                Labels.of(text),
                new Histogram(List.of(1e-6, 1.0), List.of(3L, 0L, 4L), value));

        assertThat(lines(Exposition.of(ours.build(Instant.EPOCH), format)))
                .containsExactlyInAnyOrderElementsOf(lines(byTheClient(format, help, text, value)));
    }

    private static byte[] byTheClient(Format format, String help, String text, double value) throws IOException {
        var labels = io.prometheus.metrics.model.snapshots.Labels.of("kernel", text);
        var counted = CounterSnapshot.CounterDataPointSnapshot.builder()
                .labels(labels)
                .value(value);
        var gauged =
                GaugeSnapshot.GaugeDataPointSnapshot.builder().labels(labels).value(1 - value);
        var spread = HistogramSnapshot.HistogramDataPointSnapshot.builder()
                .labels(labels)
                .sum(value)
                .classicHistogramBuckets(ClassicHistogramBuckets.of(
                        new double[] {1e-6, 1, Double.POSITIVE_INFINITY}, new long[] {3, 0, 4}));
        ExpositionFormatWriter writer =
                format == Format.TEXT ? PrometheusTextFormatWriter.create() : OpenMetricsTextFormatWriter.create();
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        writer.write(
                out,
                MetricSnapshots.of(
                        CounterSnapshot.builder()
                                .name("a")
                                .help(help)
                                .dataPoint(counted.build())
                                .build(),
                        GaugeSnapshot.builder()
                                .name("b")
                                .help(help)
                                .dataPoint(gauged.build())
                                .build(),
                        HistogramSnapshot.builder()
                                .name("c")
                                .help(help)
                                .dataPoint(spread.build())
                                .build()));
        return out.toByteArray();
    }

    /** With each value spelt one way: the client writes 1.0 where we write 1. */
    private static List<String> lines(byte[] exposition) {
        return Arrays.stream(new String(exposition, UTF_8).split("\n", -1))
                .map(line -> {
                    int value = line.lastIndexOf(' ') + 1;
                    return line.isEmpty() || line.startsWith("#")
                            ? line
                            : line.substring(0, value) + Double.parseDouble(line.substring(value));
                })
                .toList();
    }
}
