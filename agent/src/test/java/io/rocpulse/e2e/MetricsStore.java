package io.rocpulse.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.rocpulse.testing.Scrape;
import java.io.UncheckedIOException;
import java.net.URLEncoder;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** A server that holds metrics and answers PromQL. */
public interface MetricsStore extends AutoCloseable {
    /** Without a trailing slash. */
    String url();

    /** An instant query. Samples that lost their name to a function have the empty one. */
    default Scrape query(String promql) {
        HttpResponse<String> response =
                Http.get(url() + "/api/v1/query?nocache=1&query=" + URLEncoder.encode(promql, UTF_8));
        assertThat(response.statusCode()).as("%s: %s", promql, response.body()).isEqualTo(200);
        List<Scrape.Sample> samples = new ArrayList<>();
        try {
            for (JsonNode series : new ObjectMapper().readTree(response.body()).at("/data/result")) {
                Map<String, String> labels = new TreeMap<>();
                series.path("metric")
                        .properties()
                        .forEach(label ->
                                labels.put(label.getKey(), label.getValue().asText()));
                labels.remove("__name__");
                samples.add(new Scrape.Sample(
                        series.at("/metric/__name__").asText(),
                        labels,
                        Scrape.number(series.at("/value/1").asText())));
            }
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
        return new Scrape(samples);
    }

    /** Queries until the assertions hold. */
    default void awaitQuery(String promql, Consumer<Scrape> assertions) {
        Child.patiently().untilAsserted(() -> assertions.accept(query(promql)));
    }

    @Override
    void close();
}
