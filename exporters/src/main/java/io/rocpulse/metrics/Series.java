package io.rocpulse.metrics;

/** One labelled value of a metric. The label values are in the order of {@link Metric#labels()}. */
public sealed interface Series {
    Labels labels();

    /** Of a gauge or a counter. */
    record Scalar(Labels labels, double value) implements Series {}

    /** Of a histogram. */
    record Distribution(Labels labels, Histogram histogram) implements Series {}
}
