package io.rocpulse.collect;

import io.rocpulse.metrics.Labels;
import io.rocpulse.workload.Owner;

/** The labels that say whose work a series describes. */
final class OwnerLabels {
    static final Labels NAMES = Labels.of("namespace", "pod", "container", "slurm_job", "user");

    private OwnerLabels() {}

    static Labels of(Owner owner) {
        return Labels.of(owner.namespace(), owner.pod(), owner.container(), owner.slurmJob(), owner.user());
    }
}
