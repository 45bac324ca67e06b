package io.rocpulse.otlp;

import io.opentelemetry.api.metrics.MeterProvider;
import io.opentelemetry.exporter.otlp.http.metrics.OtlpHttpMetricExporter;
import io.opentelemetry.exporter.otlp.metrics.OtlpGrpcMetricExporter;
import io.opentelemetry.sdk.common.CompletableResultCode;
import io.opentelemetry.sdk.metrics.data.MetricData;
import io.opentelemetry.sdk.metrics.export.MetricExporter;
import io.rocpulse.credentials.Tls;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** The SDK's exporter for one receiver. It never retries: the next push carries every counter's whole value. */
final class Sender implements AutoCloseable {
    private static final Duration GRACE = Duration.ofSeconds(1);
    private static final int LONGEST_COMPLAINT = 300;

    private final OtlpOptions options;
    private final SdkComplaints complaints = new SdkComplaints();
    private final MetricExporter exporter;

    Sender(OtlpOptions options, Optional<Tls> tls) {
        this.options = options;
        this.exporter = options.protocol() == OtlpOptions.Protocol.GRPC ? grpc(options, tls) : http(options, tls);
    }

    /** Waits for the receiver's answer, and returns what went wrong, if anything. */
    Optional<String> send(List<MetricData> metrics) {
        CompletableResultCode result =
                exporter.export(metrics).join(options.timeout().plus(GRACE).toMillis(), TimeUnit.MILLISECONDS);
        if (result.isSuccess()) {
            return Optional.empty();
        }
        Throwable failure = result.getFailureThrowable();
        String complaint;
        if (!result.isDone()) {
            complaint = "no answer in time";
        } else if (failure != null && failure.getCause() != null) {
            complaint = String.valueOf(failure.getCause().getMessage());
        } else {
            complaint = complaints.latest();
        }
        return Optional.of(printable(complaint));
    }

    @Override
    public void close() {
        exporter.shutdown();
        complaints.close();
    }

    /** The receiver chose part of this text, and may have repeated our headers in it. */
    private String printable(String complaint) {
        String text = complaint;
        for (String value : options.headers().values()) {
            String secret = value.substring(value.lastIndexOf(' ') + 1);
            text = secret.length() < 6 ? text : text.replace(secret, "***");
        }
        return text.substring(0, Math.min(text.length(), LONGEST_COMPLAINT))
                .replaceAll("[^ -~]+", " ")
                .strip();
    }

    private static MetricExporter http(OtlpOptions options, Optional<Tls> tls) {
        var builder = OtlpHttpMetricExporter.builder()
                .setEndpoint(options.url().toString())
                .setTimeout(options.timeout())
                .setCompression(options.gzip() ? "gzip" : "none")
                .setRetryPolicy(null)
                .setMeterProvider(MeterProvider.noop());
        options.headers().forEach(builder::addHeader);
        tls.ifPresent(own -> builder.setSslContext(own.context(), own.trust()));
        return builder.build();
    }

    private static MetricExporter grpc(OtlpOptions options, Optional<Tls> tls) {
        var builder = OtlpGrpcMetricExporter.builder()
                .setEndpoint(options.url().toString())
                .setTimeout(options.timeout())
                .setCompression(options.gzip() ? "gzip" : "none")
                .setRetryPolicy(null)
                .setMeterProvider(MeterProvider.noop());
        options.headers().forEach(builder::addHeader);
        tls.ifPresent(own -> builder.setSslContext(own.context(), own.trust()));
        return builder.build();
    }
}
