package io.rocpulse.collect;

import io.rocpulse.gpu.Gpu;
import io.rocpulse.metrics.Labels;

/** The labels with which every series about a GPU begins. */
final class GpuLabels {
    static final Labels NAMES = Labels.of("gpu", "bdf");

    private GpuLabels() {}

    static Labels of(Gpu gpu) {
        return Labels.of(Integer.toString(gpu.index()), gpu.bdf().toString());
    }
}
