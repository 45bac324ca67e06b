/** Metric declarations and the immutable snapshot that every exporter reads. */
@NullMarked
package io.rocpulse.metrics;

import org.jspecify.annotations.NullMarked;
