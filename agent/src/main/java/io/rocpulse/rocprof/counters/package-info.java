/** Which hardware counters a GPU has, and which of them fit one pass. */
@NullMarked
package io.rocpulse.rocprof.counters;

import org.jspecify.annotations.NullMarked;
