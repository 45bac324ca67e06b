/** Asks the kubelet which containers have been given which GPUs. */
@NullMarked
package io.rocpulse.workload.kubelet;

import org.jspecify.annotations.NullMarked;
