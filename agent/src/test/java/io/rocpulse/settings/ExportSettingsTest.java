package io.rocpulse.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rocpulse.otlp.OtlpOptions;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExportSettingsTest {
    private static final String ENDPOINT = "OTEL_EXPORTER_OTLP_ENDPOINT";

    @ParameterizedTest
    @CsvSource({
        "localhost:80, localhost:80",
        ":9494, 0.0.0.0:9494",
        "[::1]:0, [::1]:0",
        "[fe80::1%eth0]:1, [fe80::1%eth0]:1"
    })
    void readsListenAddresses(String typed, String meant) {
        assertThat(load(Map.of(), "http.listen=" + typed).http().listen()).hasToString(meant);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            http.listen=9494                     | --set: http.listen must be HOST:PORT
            http.listen=host:65536               | --set: http.listen must be HOST:PORT
            http.listen=http://host:1            | --set: http.listen must be HOST:PORT
            http.listen=::1:9494                 | --set: http.listen must be HOST:PORT
            http.tls.cert-file=/c                | --set: http.tls.cert-file needs key-file
            http.tls.client-ca-file=/c           | --set: http.tls.client-ca-file needs cert-file and key-file
            http.auth.password-file=/p           | --set: http.auth.password-file needs username
            otlp.endpoint=collector:4317         | --set: otlp.endpoint must be a URL
            otlp.endpoint=http://a b             | --set: otlp.endpoint must be a URL
            otlp.endpoint=http://c:99999         | --set: otlp.endpoint must be a URL
            otlp.endpoint=http://me:s3cret@c     | --set: otlp.endpoint may not hold a user or password
            otlp.protocol=http/json              | --set: otlp.protocol must be one of grpc, http/protobuf
            otlp.headers=Api Key=s3cret          | --set: otlp.headers may hold only printable ASCII
            otlp.tls.key-file=/k                 | --set: otlp.tls.key-file needs cert-file
            """)
    void refusesWhatCannotWork(String assignment, String message) {
        assertThatThrownBy(() -> load(Map.of(), assignment))
                .isInstanceOf(SettingsException.class)
                .hasMessageStartingWith(message)
                .hasMessageNotContaining("s3cret");
    }

    @ParameterizedTest
    @CsvSource({
        "http://c:4318, http/protobuf, http://c:4318/v1/metrics",
        "HTTP://c/otlp/, http/protobuf, http://c/otlp/v1/metrics",
        "https://c/v1/metrics, http/protobuf, https://c/v1/metrics",
        "https://c/push#, http/protobuf, https://c/push",
        "https://[::1]/x?tenant=a%20b, http/protobuf, https://[::1]/x/v1/metrics?tenant=a%20b",
        "http://otel_collector:4318, http/protobuf, http://otel_collector:4318/v1/metrics",
        "http://c:4317/, grpc, http://c:4317"
    })
    void completesTheEndpoint(String endpoint, String protocol, String url) {
        assertThat(otlp(Map.of(), "otlp.endpoint=" + endpoint, "otlp.protocol=" + protocol)
                        .url())
                .hasToString(url);
    }

    @Test
    void honoursTheStandardVariables() {
        OtlpOptions otlp = otlp(Map.of(
                ENDPOINT,
                "https://c",
                "OTEL_EXPORTER_OTLP_PROTOCOL",
                "http/protobuf",
                "OTEL_EXPORTER_OTLP_METRICS_PROTOCOL",
                "grpc",
                "OTEL_EXPORTER_OTLP_HEADERS",
                "Authorization=Basic%20a+b==, x.y = 1,",
                "OTEL_EXPORTER_OTLP_COMPRESSION",
                "gzip",
                "OTEL_EXPORTER_OTLP_TIMEOUT",
                "2500",
                "OTEL_EXPORTER_OTLP_CERTIFICATE",
                "/ca.pem",
                "OTEL_METRIC_EXPORT_INTERVAL",
                "60000",
                "OTEL_RESOURCE_ATTRIBUTES",
                "k8s.node.name=n%2C1,service.name=loses",
                "OTEL_SERVICE_NAME",
                "gpus"));

        assertThat(otlp.protocol()).isEqualTo(OtlpOptions.Protocol.GRPC);
        assertThat(otlp.headers()).isEqualTo(Map.of("Authorization", "Basic a+b==", "x.y", "1"));
        assertThat(otlp.gzip()).isTrue();
        assertThat(otlp.timeout()).isEqualTo(Duration.ofMillis(2500));
        assertThat(otlp.tls().authorities()).contains(Path.of("/ca.pem"));
        assertThat(otlp.interval()).isEqualTo(Duration.ofMinutes(1));
        assertThat(otlp.resource()).isEqualTo(Map.of("k8s.node.name", "n,1", "service.name", "gpus"));
    }

    @Test
    void theMoreSpecificEndpointWins() {
        Map<String, String> both = Map.of(ENDPOINT, "http://all", "OTEL_EXPORTER_OTLP_METRICS_ENDPOINT", "http://m/in");

        assertThat(otlp(both).url()).hasToString("http://m/in");
        assertThat(otlp(both, "otlp.endpoint=http://set").url()).hasToString("http://set/v1/metrics");
        assertThat(otlp(Map.of(ENDPOINT, "c:4317", "OTEL_EXPORTER_OTLP_INSECURE", "TRUE"), "otlp.protocol=grpc")
                        .url())
                .hasToString("http://c:4317");
    }

    @Test
    void pushingIsOffUnlessAskedFor() {
        assertThat(load(Map.of()).otlp()).isEmpty();
        assertThat(load(Map.of(ENDPOINT, " ")).otlp()).isEmpty();
        assertThat(load(Map.of(ENDPOINT, "http://c", "OTEL_SDK_DISABLED", "true"))
                        .otlp())
                .isEmpty();
        assertThat(load(Map.of(ENDPOINT, "http://c", "OTEL_METRICS_EXPORTER", "none"))
                        .otlp())
                .isEmpty();
        assertThat(load(Map.of(ENDPOINT, "http://c", "OTEL_METRICS_EXPORTER", "console, otlp"))
                        .otlp())
                .isPresent();
    }

    @Test
    void aBadVariableIsNamed() {
        assertThatThrownBy(() -> load(Map.of("OTEL_METRIC_EXPORT_INTERVAL", "soon")))
                .hasMessageStartingWith("OTEL_METRIC_EXPORT_INTERVAL: otlp.interval must be");
        assertThatThrownBy(() -> load(Map.of("OTEL_EXPORTER_OTLP_HEADERS", "s3cret")))
                .hasMessage("OTEL_EXPORTER_OTLP_HEADERS must be name=value pairs separated by commas");
    }

    private static OtlpOptions otlp(Map<String, String> environment, String... assignments) {
        return load(environment, assignments).otlp().orElseThrow();
    }

    private static ExportSettings load(Map<String, String> environment, String... assignments) {
        return new SettingsLoader(
                        Optional.empty(), Path.of("/dev/null"), environment, List.of(assignments), Optional.empty())
                .load()
                .export();
    }
}
