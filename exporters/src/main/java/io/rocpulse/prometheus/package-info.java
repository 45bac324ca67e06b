/** Snapshots in Prometheus's exposition formats, and the daemon's measurements of itself. */
@NullMarked
package io.rocpulse.prometheus;

import org.jspecify.annotations.NullMarked;
