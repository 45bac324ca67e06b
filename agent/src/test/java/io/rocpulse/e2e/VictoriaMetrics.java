package io.rocpulse.e2e;

import io.rocpulse.testing.Scrape;
import java.nio.file.Path;
import java.util.Map;

/** A real receiver of OTLP over HTTP, which translates names the standard way. */
public final class VictoriaMetrics implements MetricsStore {
    private final String address = "127.0.0.1:" + Http.freePort();
    private final Child process;

    public VictoriaMetrics(Path folder) {
        process = Child.start(
                Child.words(
                        Components.path("victoria-metrics/usr/bin/victoria-metrics"),
                        "-httpListenAddr=" + address,
                        "-storageDataPath=" + folder,
                        "-opentelemetry.usePrometheusNaming",
                        "-search.latencyOffset=1ms"),
                Map.of());
        Http.awaitOk(url() + "/health");
    }

    /** The value for {@code otlp.endpoint}. */
    public String otlpEndpoint() {
        return url() + "/opentelemetry";
    }

    @Override
    public Scrape query(String promql) {
        Http.get(url() + "/internal/force_flush");
        return MetricsStore.super.query(promql);
    }

    @Override
    public String url() {
        return "http://" + address;
    }

    @Override
    public void close() {
        process.close();
    }
}
