/** Runs a user's command under rocprofv3, in as many passes as its counters need. */
@NullMarked
package io.rocpulse.rocprof.launch;

import org.jspecify.annotations.NullMarked;
