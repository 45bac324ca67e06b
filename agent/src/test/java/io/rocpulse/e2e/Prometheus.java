package io.rocpulse.e2e;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** A real Prometheus. */
public final class Prometheus implements MetricsStore {
    private final String address = "127.0.0.1:" + Http.freePort();
    private final Child process;

    public Prometheus(Path folder, String configuration) throws IOException {
        Path file = Files.writeString(Files.createDirectories(folder).resolve("prometheus.yml"), configuration);
        process = Child.start(
                Child.words(
                        Components.path("prometheus/usr/bin/prometheus"),
                        "--config.file=" + file,
                        "--storage.tsdb.path=" + folder.resolve("data"),
                        "--web.listen-address=" + address),
                Map.of());
        Http.awaitOk(url() + "/-/ready");
    }

    /** Scrapes the daemon every second, as the job {@code rocpulse}. */
    public static Prometheus scraping(Path folder, URI daemon) throws IOException {
        return new Prometheus(folder, """
                global: {scrape_interval: 1s}
                scrape_configs: [{job_name: rocpulse, static_configs: [{targets: ['%s']}]}]
                """.formatted(daemon.getAuthority()));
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
