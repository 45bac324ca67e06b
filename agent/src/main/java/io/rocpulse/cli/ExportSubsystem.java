package io.rocpulse.cli;

import io.rocpulse.diagnosis.Finding;
import io.rocpulse.diagnosis.SourceState;
import io.rocpulse.http.HttpCounters;
import io.rocpulse.http.HttpServer;
import io.rocpulse.http.Route;
import io.rocpulse.metrics.Collector;
import io.rocpulse.metrics.Snapshot;
import io.rocpulse.prometheus.ScrapeRoute;
import io.rocpulse.settings.ExportSettings;
import io.rocpulse.settings.Settings;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Wires the HTTP server and the OTLP push. */
final class ExportSubsystem implements Subsystem {
    private final HttpCounters httpCounters = new HttpCounters();
    private final Map<String, Route> routes;
    private final ExportSettings settings;
    private @Nullable HttpServer server;

    ExportSubsystem(
            Settings settings,
            Host host,
            Supplier<Snapshot> snapshot,
            BooleanSupplier alive,
            BooleanSupplier ready,
            Supplier<List<SourceState>> allSources) {
        this.settings = settings.export();
        routes = Map.of(
                "/metrics", new ScrapeRoute(snapshot, UnaryOperator.identity()),
                "/healthz", Route.probe(alive, "the daemon has stopped publishing readings"),
                "/readyz", Route.probe(ready, "the first poll has not ended"));
    }

    @Override
    public List<Collector> collectors() {
        return List.of(httpCounters);
    }

    @Override
    public List<SourceState> sources() {
        return List.of();
    }

    @Override
    public List<Finding> check() {
        return List.of();
    }

    @Override
    public void start() {
        try {
            server = new HttpServer(settings.http(), routes, httpCounters);
        } catch (IOException e) {
            throw CommandFailure.failed(
                    e.getMessage() + "; stop what uses that address, or choose another with --listen or http.listen");
        }
    }

    @Override
    public void reload(Settings settings) {}

    @Override
    public void close() {
        if (server != null) {
            server.close();
        }
    }
}
