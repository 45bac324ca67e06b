package io.rocpulse.otlp;

import static io.opentelemetry.sdk.metrics.data.AggregationTemporality.CUMULATIVE;

import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.common.AttributesBuilder;
import io.opentelemetry.sdk.common.InstrumentationScopeInfo;
import io.opentelemetry.sdk.metrics.data.Data;
import io.opentelemetry.sdk.metrics.data.DoublePointData;
import io.opentelemetry.sdk.metrics.data.GaugeData;
import io.opentelemetry.sdk.metrics.data.HistogramData;
import io.opentelemetry.sdk.metrics.data.HistogramPointData;
import io.opentelemetry.sdk.metrics.data.MetricData;
import io.opentelemetry.sdk.metrics.data.MetricDataType;
import io.opentelemetry.sdk.metrics.data.SumData;
import io.opentelemetry.sdk.resources.Resource;
import io.rocpulse.metrics.Histogram;
import io.rocpulse.metrics.Labels;
import io.rocpulse.metrics.Series;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Turns one moment's measurements into the SDK's data, stamped with that moment and not with the push's. */
final class Translator {
    private static final InstrumentationScopeInfo SCOPE = InstrumentationScopeInfo.create("rocpulse");

    private final Resource resource;
    private final StartTimes starts;
    private final long time;

    private Translator(Resource resource, StartTimes starts, long time) {
        this.resource = resource;
        this.starts = starts;
        this.time = time;
    }

    static List<MetricData> translate(
            List<Measurements> all, Instant takenAt, Map<String, String> resourceAttributes, StartTimes starts) {
        var resource = Resource.getDefault().toBuilder();
        resourceAttributes.forEach(resource::put);
        long time = ChronoUnit.NANOS.between(Instant.EPOCH, takenAt);
        starts.advanceTo(time);
        Translator translator = new Translator(resource.build(), starts, time);
        return all.stream()
                .filter(measurements -> !measurements.series().isEmpty())
                .map(translator::metric)
                .toList();
    }

    private MetricData metric(Measurements measurements) {
        Instrument instrument = measurements.instrument();
        List<AttributeKey<String>> keys =
                instrument.attributes().stream().map(AttributeKey::stringKey).toList();
        List<DoublePointData> numbers = new ArrayList<>();
        List<HistogramPointData> histograms = new ArrayList<>();
        for (Series series : measurements.series()) {
            Attributes attributes = attributes(keys, series.labels());
            if (series instanceof Series.Scalar scalar) {
                long start = startOf(instrument, series.labels(), scalar.value());
                numbers.add(DoublePointData.create(start, time, attributes, scalar.value(), List.of()));
            } else if (series instanceof Series.Distribution distribution) {
                Histogram seen = distribution.histogram();
                long start = startOf(instrument, series.labels(), (double) seen.count());
                histograms.add(HistogramPointData.create(
                        start, time, attributes, seen.sum(), false, 0, false, 0, seen.upperBounds(), seen.counts()));
            }
        }
        return switch (instrument.kind()) {
            case GAUGE -> produced(instrument, MetricDataType.DOUBLE_GAUGE, GaugeData.createDoubleGaugeData(numbers));
            case COUNTER, UP_DOWN_COUNTER ->
                produced(
                        instrument,
                        MetricDataType.DOUBLE_SUM,
                        SumData.createDoubleSumData(instrument.kind() == Instrument.Kind.COUNTER, CUMULATIVE, numbers));
            case HISTOGRAM ->
                produced(instrument, MetricDataType.HISTOGRAM, HistogramData.create(CUMULATIVE, histograms));
        };
    }

    private long startOf(Instrument instrument, Labels labels, double value) {
        return switch (instrument.kind()) {
            case GAUGE -> 0;
            case UP_DOWN_COUNTER -> starts.startOf(instrument.name(), labels, 0);
            case COUNTER, HISTOGRAM -> starts.startOf(instrument.name(), labels, value);
        };
    }

    /** An empty label is no label in Prometheus, so it is no attribute here. */
    private static Attributes attributes(List<AttributeKey<String>> keys, Labels labels) {
        AttributesBuilder attributes = Attributes.builder();
        for (int i = 0; i < keys.size(); i++) {
            String value = labels.get(i);
            if (!value.isEmpty()) {
                attributes.put(keys.get(i), value);
            }
        }
        return attributes.build();
    }

    private MetricData produced(Instrument instrument, MetricDataType type, Data<?> data) {
        return new Produced(
                resource, SCOPE, instrument.name(), instrument.description(), instrument.unit(), type, data);
    }

    /** The SDK's own implementation is internal. */
    private record Produced(
            Resource getResource,
            InstrumentationScopeInfo getInstrumentationScopeInfo,
            String getName,
            String getDescription,
            String getUnit,
            MetricDataType getType,
            Data<?> getData)
            implements MetricData {}
}
