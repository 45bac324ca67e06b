package io.rocpulse.prometheus;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.config.MeterFilter;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.DataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.rocpulse.metrics.Family;
import io.rocpulse.metrics.Labels;
import io.rocpulse.metrics.Metric;
import io.rocpulse.metrics.Series;
import java.io.IOException;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Measures this process with Micrometer. */
final class RuntimeMeters {
    /** The binders offer much more, some of which stops every thread to be read. */
    private static final Set<String> FROM_BINDERS =
            Set.of("jvm.memory.used", "jvm.memory.max", "jvm.buffer.memory.used", "jvm.threads.live");

    private static final Path SELF = Path.of("/proc/self");

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

    RuntimeMeters() {
        registry.config()
                .meterFilter(MeterFilter.denyUnless(meter -> FROM_BINDERS.contains(meter.getName())
                        || meter.getName().matches("(process|jvm\\.gc)\\..*")));
        new JvmMemoryMetrics().bindTo(registry);
        new JvmThreadMetrics().bindTo(registry);
        for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
            FunctionCounter.builder("jvm.gc.time", collector, bean -> bean.getCollectionTime() / 1e3)
                    .baseUnit("seconds")
                    .tag("gc", collector.getName())
                    .register(registry);
        }
        // Micrometer's own process meters have names that promtool refuses, and that no other exporter uses.
        FunctionCounter.builder("process.cpu", ProcessHandle.current(), RuntimeMeters::cpuSeconds)
                .baseUnit("seconds")
                .register(registry);
        Gauge.builder("process.resident.memory", RuntimeMeters::residentBytes)
                .baseUnit("bytes")
                .register(registry);
        Gauge.builder("process.open.fds", RuntimeMeters::openFiles).register(registry);
        double startedAt = ManagementFactory.getRuntimeMXBean().getStartTime() / 1e3;
        Gauge.builder("process.start.time", () -> startedAt).baseUnit("seconds").register(registry);
    }

    /** The present values of those metrics that the registry has. */
    List<Family> read(List<Metric> wanted) {
        List<Family> families = new ArrayList<>();
        for (MetricSnapshot measured : registry.getPrometheusRegistry().scrape()) {
            String name = measured.getMetadata().getPrometheusName();
            for (Metric metric : wanted) {
                if (metric.name().equals(name) || metric.name().equals(name + "_total")) {
                    families.add(new Family(metric, seriesOf(measured, metric)));
                }
            }
        }
        return families;
    }

    private static List<Series> seriesOf(MetricSnapshot measured, Metric metric) {
        List<Series> series = new ArrayList<>();
        for (DataPointSnapshot point : measured.getDataPoints()) {
            double value = point instanceof CounterDataPointSnapshot counter
                    ? counter.getValue()
                    : ((GaugeDataPointSnapshot) point).getValue();
            // The JVM reports -1 for a pool without a limit.
            if (value >= 0) {
                series.add(new Series.Scalar(
                        new Labels(metric.labels().stream()
                                .map(point.getLabels()::get)
                                .toList()),
                        value));
            }
        }
        return series;
    }

    private static double cpuSeconds(ProcessHandle process) {
        return process.info()
                .totalCpuDuration()
                .map(time -> time.toMillis() / 1e3)
                .orElse(Double.NaN);
    }

    private static double residentBytes() {
        try {
            return Files.readAllLines(SELF.resolve("status")).stream()
                    .filter(line -> line.startsWith("VmRSS:"))
                    .mapToDouble(line -> Long.parseLong(line.replaceAll("\\D", "")) * 1024.0)
                    .findFirst()
                    .orElse(Double.NaN);
        } catch (IOException e) {
            return Double.NaN;
        }
    }

    private static double openFiles() {
        String[] descriptors = SELF.resolve("fd").toFile().list();
        // One of them is the listing's own.
        return descriptors == null ? Double.NaN : descriptors.length - 1;
    }
}
