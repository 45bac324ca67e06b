/** What a profiler recorded, summed up per GPU; shared by the daemon and by {@code analyze}. */
@NullMarked
package io.rocpulse.trace;

import org.jspecify.annotations.NullMarked;
