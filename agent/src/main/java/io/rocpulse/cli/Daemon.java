package io.rocpulse.cli;

import io.rocpulse.collect.SourceCollector;
import io.rocpulse.diagnosis.Finding;
import io.rocpulse.diagnosis.SourceState;
import io.rocpulse.metrics.Collector;
import io.rocpulse.metrics.Metric;
import io.rocpulse.metrics.Publisher;
import io.rocpulse.settings.Settings;
import java.util.ArrayList;
import java.util.List;

/** The subsystems, joined. Each depends only on those before it, and they stop in the reverse order. */
final class Daemon implements AutoCloseable {
    private final Publisher publisher;
    private final GpuSubsystem gpus;
    private final List<Subsystem> subsystems;
    private final List<Collector> collectors = new ArrayList<>();
    private volatile boolean ready;

    Daemon(Settings settings, Host host) {
        publisher = new Publisher(() -> collectors, host.clock(), host.nanoClock());
        Subsystem export =
                new ExportSubsystem(settings, host, publisher::latest, publisher::alive, () -> ready, this::sources);
        gpus = new GpuSubsystem(settings, host, this::afterPoll);
        WorkloadSubsystem workloads = new WorkloadSubsystem(settings, host, gpus);
        Subsystem profiler = new ProfilerSubsystem(settings, host, gpus, workloads);
        subsystems = List.of(export, gpus, workloads, profiler);
        subsystems.forEach(subsystem -> collectors.addAll(subsystem.collectors()));
        collectors.add(new SourceCollector(this::sources));
    }

    List<Metric> metrics() {
        return publisher.metrics();
    }

    List<Finding> check() {
        List<Finding> findings = new ArrayList<>();
        subsystems.forEach(subsystem -> findings.addAll(subsystem.check()));
        return findings;
    }

    void start() {
        publisher.start();
        subsystems.forEach(Subsystem::start);
    }

    @Override
    public void close() {
        for (int i = subsystems.size() - 1; i >= 0; i--) {
            subsystems.get(i).close();
        }
        publisher.close();
    }

    /** The first poll is published before the daemon is ready, so that a ready daemon has its readings. */
    private void afterPoll() {
        if (ready) {
            publisher.publishSoon();
        } else {
            boolean polled = gpus.polled();
            publisher.publishNow();
            ready = polled;
        }
    }

    private List<SourceState> sources() {
        return subsystems.stream()
                .flatMap(subsystem -> subsystem.sources().stream())
                .toList();
    }
}
