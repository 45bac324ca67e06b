package io.rocpulse.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.rocpulse.testing.Scrape;
import java.net.URI;
import java.net.http.HttpResponse;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.awaitility.core.ConditionTimeoutException;

/** A {@code rocpulse run} that listens. */
public final class RunningDaemon implements AutoCloseable {
    private final Child process;
    private final URI url;

    RunningDaemon(Child process) {
        this.process = process;
        try {
            this.url = URI.create(
                    process.awaitOutput("listening on (https?://\\S+:\\d+)").group(1));
        } catch (RuntimeException e) {
            process.close();
            throw e;
        }
    }

    public Child process() {
        return process;
    }

    /** Without a trailing slash. */
    public URI url() {
        return url;
    }

    public String log() {
        return process.err();
    }

    public HttpResponse<String> get(String path) {
        return Http.get(url + path);
    }

    public Scrape scrape() {
        HttpResponse<String> response = get("/metrics");
        assertThat(response.statusCode()).isEqualTo(200);
        return Scrape.parse(response.body());
    }

    public RunningDaemon awaitReady() {
        explainingTimeout(() -> Child.patiently().until(() -> get("/readyz").statusCode() == 200));
        return this;
    }

    /** Scrapes until the assertions hold, and returns that scrape. */
    public Scrape awaitScrape(Consumer<Scrape> assertions) {
        AtomicReference<Scrape> last = new AtomicReference<>();
        explainingTimeout(() -> Child.patiently().untilAsserted(() -> {
            last.set(scrape());
            assertions.accept(last.get());
        }));
        return last.get();
    }

    @Override
    public void close() {
        process.close();
    }

    private void explainingTimeout(Runnable wait) {
        try {
            wait.run();
        } catch (ConditionTimeoutException e) {
            throw new AssertionError(e.getMessage() + "\nThe daemon logged:\n" + log(), e);
        }
    }
}
