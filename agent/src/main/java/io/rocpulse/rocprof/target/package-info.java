/** Looks at a workload and its file system, trusting neither. */
@NullMarked
package io.rocpulse.rocprof.target;

import org.jspecify.annotations.NullMarked;
